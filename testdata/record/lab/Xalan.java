import java.io.StringReader;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.Map;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.transform.Templates;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import javax.xml.transform.stream.StreamSource;
import org.apache.xalan.processor.TransformerFactoryImpl;
import org.w3c.dom.Document;
import org.w3c.dom.Node;

/** Invoices as XML trees, which Xalan makes pages of. */
class Xalan extends Program {
  private static final String STYLE = "<stylesheet version='1.0' xmlns='http://www.w3.org/1999/XSL/Transform'>"
      + "<template match='/'><value-of select='count(//line)'/><copy-of select='//line[1]'/></template>"
      + "</stylesheet>";

  private final DocumentBuilder builder = DocumentBuilderFactory.newInstance().newDocumentBuilder();
  private final Templates style = new TransformerFactoryImpl().newTemplates(new StreamSource(new StringReader(STYLE)));
  private final Map<Integer, Document> invoices = new HashMap<>();

  Xalan() throws Exception {}

  void keep(int key) {
    Document invoice = builder.newDocument();
    Node root = invoice.appendChild(invoice.createElement("invoice"));
    for (int i = 0; i < 80; i++) root.appendChild(invoice.createElement("line")).setTextContent(words(40));
    invoices.put(key, invoice);
  }

  void drop(int key) {
    invoices.remove(key);
  }

  void serve(int key) throws Exception {
    StringWriter page = new StringWriter();
    style.newTransformer().transform(new DOMSource(invoices.get(key)), new StreamResult(page));
    result = page.toString();
  }
}
