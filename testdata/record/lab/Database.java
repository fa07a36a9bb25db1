import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Orders of many lines each, in a database that lives in the heap. */
abstract class Database extends Program {
  private static final int LINES = 40;

  private final PreparedStatement insert;
  private final PreparedStatement delete;
  private final PreparedStatement select;

  Database(String url) throws SQLException {
    Connection connection = DriverManager.getConnection(url);
    connection.createStatement().execute(
        "create table lines(id int, line int, note varchar(2000), primary key(id, line))");
    insert = connection.prepareStatement("insert into lines values(?, ?, ?)");
    delete = connection.prepareStatement("delete from lines where id = ?");
    select = connection.prepareStatement("select line, note || note from lines where id = ? order by line desc");
  }

  void keep(int key) throws SQLException {
    for (int line = 0; line < LINES; line++) {
      insert.setInt(1, key);
      insert.setInt(2, line);
      insert.setString(3, words(120));
      insert.execute();
    }
  }

  void drop(int key) throws SQLException {
    delete.setInt(1, key);
    delete.execute();
  }

  void serve(int key) throws SQLException {
    select.setInt(1, key);
    StringBuilder page = new StringBuilder();
    try (ResultSet rows = select.executeQuery()) {
      while (rows.next()) page.append(rows.getString(2));
    }
    result = page.toString();
  }
}
