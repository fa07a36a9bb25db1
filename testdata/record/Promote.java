import java.util.Random;

// Replaces parts of 32 MB at random for five seconds, so that the old generation fills. It then
// rests, so that jstat's last row has every collection.
public class Promote {
  public static void main(String[] args) throws Exception {
    byte[][] kept = new byte[4000][];
    Random random = new Random(1);
    long end = System.currentTimeMillis() + 5000;
    while (System.currentTimeMillis() < end) {
      for (int i = 0; i < 600; i++) kept[random.nextInt(kept.length)] = new byte[8000];
      Thread.sleep(10);
    }
    Thread.sleep(2500);
  }
}
