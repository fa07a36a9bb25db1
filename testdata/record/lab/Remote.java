import java.rmi.server.UnicastRemoteObject;

/** Jackson's trees. With the fault `rmi`, it also exports an object, on the loopback address, as JMX does. */
class Remote extends Jackson implements java.rmi.Remote {
  Remote() throws Exception {
    if (!has("rmi")) return;
    UnicastRemoteObject.exportObject(this, 0, null,
        port -> new java.net.ServerSocket(port, 1, java.net.InetAddress.getLoopbackAddress()));
  }
}
