import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.interactive.annotation.PDAnnotationText;

/** Documents with comments, which are open in PDFBox and are saved. */
class Pdfs extends Program {
  private final Map<Integer, PDDocument> documents = new HashMap<>();

  void keep(int key) throws IOException {
    PDDocument document = new PDDocument();
    for (int i = 0; i < 10; i++) {
      PDAnnotationText comment = new PDAnnotationText();
      comment.setContents(words(300));
      PDPage page = new PDPage();
      page.getAnnotations().add(comment);
      document.addPage(page);
    }
    documents.put(key, document);
  }

  void drop(int key) throws IOException {
    documents.remove(key).close();
  }

  void serve(int key) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    documents.get(key).save(file);
    result = file.toByteArray();
  }
}
