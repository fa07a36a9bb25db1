import java.util.HashMap;
import java.util.Map;
import org.jgrapht.Graph;
import org.jgrapht.alg.shortestpath.DijkstraShortestPath;
import org.jgrapht.graph.DefaultWeightedEdge;
import org.jgrapht.graph.WeightedPseudograph;

/** Road maps in JGraphT, which routes are planned on. */
class Graphs extends Program {
  private static final int PLACES = 100;

  private final Map<Integer, Graph<Integer, DefaultWeightedEdge>> maps = new HashMap<>();

  void keep(int key) {
    Graph<Integer, DefaultWeightedEdge> map = new WeightedPseudograph<>(DefaultWeightedEdge.class);
    map.addVertex(0);
    for (int place = 1; place < PLACES; place++) {
      map.addVertex(place);
      map.setEdgeWeight(map.addEdge(place, random.nextInt(place)), random.nextDouble());
    }
    maps.put(key, map);
  }

  void drop(int key) {
    maps.remove(key);
  }

  void serve(int key) {
    result = new DijkstraShortestPath<>(maps.get(key)).getPaths(random.nextInt(PLACES));
  }
}
