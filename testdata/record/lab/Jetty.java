import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.eclipse.jetty.server.LocalConnector;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.servlet.ServletContextHandler;
import org.eclipse.jetty.servlet.ServletHolder;

/** Sessions in Jetty. Its requests pass through memory, so no port is opened. */
class Jetty extends Program {
  private final LocalConnector connector;
  private final Map<Integer, String> cookies = new HashMap<>();

  Jetty() throws Exception {
    Server server = new Server();
    connector = new LocalConnector(server);
    server.addConnector(connector);
    ServletContextHandler shop = new ServletContextHandler(ServletContextHandler.SESSIONS);
    shop.addServlet(new ServletHolder(new Shop()), "/*");
    server.setHandler(shop);
    server.start();
  }

  void keep(int key) throws Exception {
    cookies.put(key, get("/login", "").split("Set-Cookie: ")[1].split(";")[0]);
  }

  void drop(int key) throws Exception {
    get("/logout", cookies.remove(key));
  }

  void serve(int key) throws Exception {
    result = get("/history", cookies.get(key));
  }

  private String get(String path, String cookie) throws Exception {
    return connector.getResponse("GET " + path + " HTTP/1.0\r\nCookie: " + cookie + "\r\n\r\n");
  }

  private class Shop extends HttpServlet {
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
      if (request.getPathInfo().equals("/login")) {
        List<String> history = new ArrayList<>();
        for (int i = 0; i < 100; i++) history.add(words(40));
        request.getSession().setAttribute("history", history);
      } else if (request.getPathInfo().equals("/logout")) {
        request.getSession(false).invalidate();
      } else {
        response.getWriter().print(request.getSession(false).getAttribute("history"));
      }
    }
  }
}
