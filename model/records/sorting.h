// Sorting the short lists that commands rank, such as findings, files or rows.
#pragma once

#include <cstddef>
#include <functional>
#include <iterator>
#include <utility>

namespace gcconv {

// A list, as far as sorting has to know it.
class Sortable {
 public:
  virtual bool is_before(std::size_t first, std::size_t second) const = 0;
  virtual void swap(std::size_t first, std::size_t second) = 0;

  void sort(std::size_t size);

 protected:
  ~Sortable() = default;
};

// As std::ranges::stable_sort. That is compiled anew for each kind of list, which slows the build.
// This one is compiled once but runs more slowly, so it is not for a list of all a run's records.
template <typename List, typename Order = std::less<>, typename Key = std::identity>
void sort_stably(List&& list, Order order = {}, Key key = {}) {
  struct Adapter final : Sortable {
    Adapter(List& whole, Order& by, Key& of) : items(whole), order(by), key(of) {}
    bool is_before(std::size_t first, std::size_t second) const override {
      return order(std::invoke(key, items[first]), std::invoke(key, items[second]));
    }
    void swap(std::size_t first, std::size_t second) override {
      std::swap(items[first], items[second]);
    }
    List& items;
    Order& order;
    Key& key;
  };
  Adapter(list, order, key).sort(std::size(list));
}

}  // namespace gcconv
