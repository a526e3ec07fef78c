#include "model/compare/sorts.h"

#include "scheduler/ids.h"

namespace floe {

std::vector<uint64_t> find_sorts(const ModelPair& models) {
  using Node = ModelPair::Node;
  std::vector<uint64_t> sorts(models.node_count());
  std::vector<bool> is_begun(models.node_count());
  std::vector<Node> stack;
  for (Node first = 0; first < models.instance_count(); ++first) {
    if (!is_begun[first]) stack.push_back(first);
    while (!stack.empty()) {
      const Node node = stack.back();
      is_begun[node] = true;
      const Side side = models.side(node);
      const Instance& instance = models.instance(node);
      const Kind& kind = models.kind(side, instance);
      const Labels labels = models.labels_of(side, sorts);
      uint64_t sort = kind.hash;
      for (const Column* column : kind.key) {
        if (!column->is_relation) {
          sort =
              derive_identity(sort, models.hash(column->value(side, instance), {}, Order::kOfAll));
          continue;
        }
        for (const Value member : column->members(side, instance)) {
          sort = derive_identity(sort, models.hash(member, labels, Order::kOfAll));
          if (!member.is(Value::Tag::kInstance)) continue;
          const Node needed = models.node(side, member.as_instance());
          if (!is_begun[needed]) stack.push_back(needed);
        }
      }
      if (stack.back() == node) {
        sorts[node] = sort;
        stack.pop_back();
      }
    }
  }
  return sorts;
}

}  // namespace floe
