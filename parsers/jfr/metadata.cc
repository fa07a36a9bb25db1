#include "parsers/jfr/metadata.h"

#include <algorithm>
#include <charconv>
#include <string_view>
#include <utility>

#include "model/records/name.h"

namespace gcconv::jfr {
namespace {

// Metadata is a tree of elements, like XML, over a table of strings.
struct Element {
  std::string_view name;
  std::vector<std::pair<std::string_view, std::string_view>> attributes;
  std::vector<Element> children;

  std::string_view text(std::string_view key) const {
    for (const auto& [known, value] : attributes) {
      if (known == key) return value;
    }
    return {};
  }

  template <typename Integer>
  std::optional<Integer> number(std::string_view key) const {
    const std::string_view digits = text(key);
    Integer value{};
    const auto result = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return result.ec == std::errc{} ? std::optional(value) : std::nullopt;
  }
};

class TreeReader {
 public:
  explicit TreeReader(ByteCursor in) : in_(in) {
    for (int i = 0; i < 3; ++i) in_.varint();  // start, duration, metadata id
    strings_.resize(counted());
    for (std::string& text : strings_) {
      in_.string(&text);
      if (text.size() > NameTable::kMaxLength) text.resize(NameTable::kMaxLength);
    }
  }

  // The result's strings live as long as this reader.
  Element element(int depth = 0) {
    if (depth > Metadata::kMaxDepth) throw Malformed("the metadata is nested too deeply");
    Element read{.name = string()};
    read.attributes.resize(counted());
    for (auto& [key, value] : read.attributes) {
      key = string();
      value = string();
    }
    read.children.resize(counted());
    for (Element& child : read.children) child = element(depth + 1);
    return read;
  }

 private:
  static constexpr std::size_t kMaxItems = 2'000'000;  // a JDK's own metadata has 20,000

  std::size_t counted() {
    const std::size_t count = in_.count();
    items_ += count;
    if (items_ > kMaxItems) throw Malformed("the metadata has too many parts");
    return count;
  }

  std::string_view string() {
    const std::uint64_t index = in_.varint();
    if (index >= strings_.size()) throw Malformed("the metadata refers to a string that it lacks");
    return strings_[static_cast<std::size_t>(index)];
  }

  ByteCursor in_;
  std::vector<std::string> strings_;
  std::size_t items_ = 0;
};

Storage storage_of(std::string_view type) {
  if (type == "boolean" || type == "byte") return Storage::kByte;
  if (type == "short" || type == "char") return Storage::kShort;
  if (type == "int") return Storage::kInt;
  if (type == "long") return Storage::kLong;
  if (type == "float") return Storage::kFloat;
  if (type == "double") return Storage::kDouble;
  if (type == "java.lang.String") return Storage::kString;
  return Storage::kStruct;
}

std::optional<Nanos> time_unit_of(std::string_view word) {
  if (word == "TICKS") return std::nullopt;
  if (word == "MICROSECONDS") return std::chrono::microseconds(1);
  if (word == "MILLISECONDS") return std::chrono::milliseconds(1);
  if (word == "SECONDS") return std::chrono::seconds(1);
  return Nanos(1);  // the annotation's default
}

const Type* class_of(const Element& element, const Metadata& metadata) {
  const auto id = element.number<TypeId>("class");
  return id ? metadata.find(*id) : nullptr;
}

// <field name="sumOfPauses" class="206"><annotation class="1503" value="TICKS"/></field>
Field read_field(const Element& element, const Metadata& metadata) {
  Field field{.name = std::string(element.text("name")),
              .type = class_of(element, metadata),
              .pooled = element.text("constantPool") == "true",
              .array = element.number<int>("dimension") > 0};
  for (const Element& annotation : element.children) {
    const Type* type = class_of(annotation, metadata);
    if (type != nullptr && type->name == "jdk.jfr.Timespan") {
      field.time_unit = time_unit_of(annotation.text("value"));
    }
  }
  return field;
}

// <region gmtOffset="3600000" dst="3600000" locale="de_DE"/>; older JDKs leave out dst.
std::chrono::minutes zone_of(const Element& region) {
  const auto part = [&](std::string_view key) {
    return std::chrono::milliseconds(region.number<std::int32_t>(key).value_or(0));
  };
  const auto zone = std::chrono::round<std::chrono::minutes>(part("gmtOffset") + part("dst"));
  return std::chrono::abs(zone) < std::chrono::days(1) ? zone : std::chrono::minutes{};
}

}  // namespace

bool is_varint(const Field& field) {
  if (field.array || field.type == nullptr) return false;
  const Storage storage = field.type->storage;
  return field.pooled || (storage >= Storage::kShort && storage <= Storage::kLong);
}

Metadata::Metadata(ByteCursor in) {
  if (in.rest().size() > kMaxSize) throw Malformed("the metadata is larger than 16 MiB");
  TreeReader reader(in);
  const Element root = reader.element();

  // Fields refer to types that are declared after them.
  std::vector<std::pair<const Element*, Type*>> declared;
  for (const Element& section : root.children) {
    if (section.name == "region") zone_ = zone_of(section);
    for (const Element& element : section.children) {
      const auto id = element.number<TypeId>("id");
      if (element.name != "class" || !id) continue;
      const std::string_view name = element.text("name");
      const auto [at, added] = types_.emplace(*id, Type{std::string(name), storage_of(name)});
      if (added) declared.emplace_back(&element, &at->second);
    }
  }
  for (const auto& [element, type] : declared) {
    for (const Element& child : element->children) {
      if (child.name == "field") type->fields.push_back(read_field(child, *this));
    }
    type->only_varints = !type->fields.empty() && std::ranges::all_of(type->fields, is_varint);
  }
}

const Type* Metadata::find(TypeId id) const {
  const auto found = types_.find(id);
  return found == types_.end() ? nullptr : &found->second;
}

void skip_value(ByteCursor& in, const Type& type, int depth) {
  switch (type.storage) {
    case Storage::kByte:
      in.byte();
      break;
    case Storage::kShort:
    case Storage::kInt:
    case Storage::kLong:
      in.varint();
      break;
    case Storage::kFloat:
      in.bytes(sizeof(float));
      break;
    case Storage::kDouble:
      in.bytes(sizeof(double));
      break;
    case Storage::kString:
      in.string(nullptr);
      break;
    case Storage::kStruct:
      if (depth > Metadata::kMaxDepth) throw Malformed("a type is nested too deeply");
      // If a value could take no bytes, a small record could take any time to skip.
      if (type.fields.empty() && depth > 0) throw Malformed("a field's type is empty");
      if (type.only_varints) return in.skip_varints(type.fields.size());
      for (const Field& field : type.fields) skip_field(in, field, depth + 1);
      break;
  }
}

void skip_field(ByteCursor& in, const Field& field, int depth) {
  for (std::size_t left = field.array ? in.count() : 1; left > 0; --left) {
    if (field.pooled) {
      in.varint();
    } else if (field.type != nullptr) {
      skip_value(in, *field.type, depth);
    } else {
      throw Malformed("a field's type is not declared");
    }
  }
}

}  // namespace gcconv::jfr
