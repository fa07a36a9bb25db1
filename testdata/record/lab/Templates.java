import freemarker.template.Configuration;
import freemarker.template.Template;
import java.io.StringWriter;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/** Each customer's letter, as FreeMarker has parsed it. */
class Templates extends Program {
  private final Configuration settings = new Configuration(Configuration.VERSION_2_3_31);
  private final Map<Integer, Template> letters = new HashMap<>();

  void keep(int key) throws Exception {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < 15; i++) text.append("<#if name?has_content>${name?upper_case} ").append(words(50)).append("</#if>\n");
    letters.put(key, new Template("letter", text.toString(), settings));
  }

  void drop(int key) {
    letters.remove(key);
  }

  void serve(int key) throws Exception {
    StringWriter letter = new StringWriter();
    letters.get(key).process(Collections.singletonMap("name", words(2)), letter);
    result = letter.toString();
  }
}
