class Hsqldb extends Database {
  Hsqldb() throws Exception {
    super("jdbc:hsqldb:mem:lab");
  }
}
