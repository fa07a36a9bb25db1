import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.HashMap;
import java.util.Map;

/** JSON trees that Jackson writes out and parses again. */
class Jackson extends Program {
  private final ObjectMapper mapper = new ObjectMapper();
  private final Map<Integer, JsonNode> trees = new HashMap<>();

  void keep(int key) {
    ArrayNode items = mapper.createArrayNode();
    for (int i = 0; i < 40; i++) items.addObject().put("id", i).put("title", words(4)).put("text", words(60));
    trees.put(key, items);
  }

  void drop(int key) {
    trees.remove(key);
  }

  void serve(int key) throws Exception {
    result = mapper.readTree(mapper.writeValueAsString(trees.get(key)));
  }
}
