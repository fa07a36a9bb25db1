"""What scripts/lab is made of. scripts/check-advice shares its tools."""
