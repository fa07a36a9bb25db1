class H2 extends Database {
  H2() throws Exception {
    super("jdbc:h2:mem:lab");
  }
}
