import java.util.HashMap;
import java.util.Map;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;

/** A crawler's pages, parsed and searched by jsoup. */
class Pages extends Program {
  protected final Map<Integer, Document> pages = new HashMap<>();

  void keep(int key) {
    StringBuilder html = new StringBuilder("<title>Page</title>");
    for (int i = 0; i < 40; i++) {
      html.append("<div class=item><a href=/").append(i).append('>').append(words(3)).append("</a><p>");
      html.append(words(50)).append("</div>");
    }
    pages.put(key, Jsoup.parse(html.toString()));
  }

  void drop(int key) {
    pages.remove(key);
  }

  void serve(int key) {
    result = pages.get(key).clone().select("div.item > a").remove();
  }
}
