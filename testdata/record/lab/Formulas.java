import java.util.HashMap;
import java.util.Map;
import org.mozilla.javascript.Context;
import org.mozilla.javascript.Script;
import org.mozilla.javascript.Scriptable;

/** Rhino compiles a class for each request. The fault `leak` caches them under a key that never comes again. */
class Formulas extends Program {
  private final Context context = Context.enter();
  private final Scriptable scope = context.initStandardObjects();
  private final Map<Integer, String> formulas = new HashMap<>();
  private final Map<Long, Script> compiled = new HashMap<>();

  void keep(int key) {
    StringBuilder text = new StringBuilder("var sum = 0;");
    for (int i = 0; i < 20; i++) text.append("sum += [1, 2, ").append(random.nextInt(99)).append("].reduce(function (a, b) { return a * b; });");
    formulas.put(key, text.toString());
  }

  void drop(int key) {
    formulas.remove(key);
  }

  void serve(int key) {
    Script script = context.compileString(formulas.get(key), "formula", 1, null);
    if (has("leak")) compiled.put(System.nanoTime(), script);
    result = script.exec(context, scope);
  }
}
