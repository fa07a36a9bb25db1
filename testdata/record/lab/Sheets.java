import java.util.HashMap;
import java.util.Map;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;

/** Workbooks that are open in Apache POI, and are downloaded. */
class Sheets extends Program {
  private final Map<Integer, HSSFWorkbook> books = new HashMap<>();

  void keep(int key) {
    HSSFWorkbook book = new HSSFWorkbook();
    Sheet sheet = book.createSheet();
    for (int i = 0; i < 50; i++) {
      Row row = sheet.createRow(i);
      row.createCell(0).setCellValue(words(40));
      row.createCell(1).setCellValue(random.nextDouble());
    }
    books.put(key, book);
  }

  void drop(int key) {
    books.remove(key);
  }

  void serve(int key) {
    result = books.get(key).getBytes();
  }
}
