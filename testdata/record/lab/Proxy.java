import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/**
 * Stored pages that Netty sends from pooled direct buffers. The fault `leak` fails to release one
 * buffer in five. With `unpooled`, each page also goes through a buffer that is left to the collector.
 */
class Proxy extends Program {
  private final EmbeddedChannel channel = new EmbeddedChannel(new HttpResponseEncoder());
  private final Map<Integer, String[]> pages = new HashMap<>();

  void keep(int key) {
    pages.put(key, words(500).split(" "));
  }

  void drop(int key) {
    pages.remove(key);
  }

  void serve(int key) {
    byte[] page = String.join(" ", pages.get(key)).getBytes();
    if (has("unpooled")) result = ByteBuffer.allocateDirect(256 << 10).put(page);
    ByteBuf body = PooledByteBufAllocator.DEFAULT.directBuffer(32 << 10).writeBytes(page);
    if (has("leak") && key % 5 == 0) body.retain();
    channel.writeOutbound(new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK, body));
    channel.releaseOutbound();
  }
}
