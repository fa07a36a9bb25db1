#!/usr/bin/env python3
"""Converts GC logs to gcconv's saved records on Spark's workers, and gathers them in one file.

    spark-submit --files gcconv-linux-x86_64 spark_recipe.py gcconv-linux-x86_64 records.jsonl.gz SHARD...

Each SHARD is a file, a folder or an archive that every worker can read at that path.
"""
import gzip
import os
import subprocess
import sys
from typing import NamedTuple

from pyspark import SparkContext, SparkFiles


class Converted(NamedTuple):
    records: bytes  # gzipped
    messages: str
    failed: bool


def convert(program: str, shard: str) -> Converted:
    # Spark gives each task one core.
    command = [SparkFiles.get(program), "convert", "--to", "jsonl", "--table", "all", "--jobs", "1", "--", shard]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    return Converted(gzip.compress(done.stdout, 1), done.stderr.decode(errors="replace"), done.returncode != 0)


def main() -> int:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    program, output, *shards = sys.argv[1:]
    paths = [os.path.abspath(shard) for shard in shards]
    failed = False
    with SparkContext(appName="gcconv") as spark, open(output, "wb") as out:
        converted = spark.parallelize(paths, len(paths)).map(lambda shard: convert(program, shard)).cache()
        converted.count()  # runs every shard at once; the loop then fetches one at a time
        for shard in converted.toLocalIterator():
            out.write(shard.records)
            sys.stderr.write(shard.messages)
            failed |= shard.failed
    return 2 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
