import org.mozilla.javascript.Context;
import org.mozilla.javascript.Function;
import org.mozilla.javascript.Scriptable;

/** Shopping carts, kept by a script that Rhino runs. */
class Rhino extends Program {
  private static final String SCRIPT = "var carts = {};"
      + "function keep(key, text) {"
      + "  carts[key] = text.split(' ').map(function (name, i) { return {name: name, price: i * 1.5}; });"
      + "}"
      + "function drop(key) { delete carts[key]; }"
      + "function serve(key) {"
      + "  return carts[key].map(function (item) { return {name: item.name, gross: item.price * 1.2}; });"
      + "}";

  private final Context context = Context.enter();
  private final Scriptable scope = context.initStandardObjects();

  Rhino() {
    context.evaluateString(scope, SCRIPT, "carts", 1, null);
  }

  void keep(int key) {
    call("keep", key, words(100));
  }

  void drop(int key) {
    call("drop", key);
  }

  void serve(int key) {
    result = call("serve", key);
  }

  private Object call(String name, Object... arguments) {
    return ((Function) scope.get(name, scope)).call(context, scope, scope, arguments);
  }
}
