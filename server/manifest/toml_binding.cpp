#include "server/manifest/toml_binding.h"

#include <google/protobuf/struct.pb.h>
#include <toml++/toml.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "server/base/error.h"
#include "server/base/name_lookup.h"
#include "server/base/strings.h"

namespace throng::model {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Value;

using Entry = std::pair<std::string, const toml::node*>;

std::vector<Entry> InFileOrder(const toml::table& table) {
  std::vector<Entry> entries;
  for (const auto& [key, node] : table) entries.emplace_back(key.str(), &node);
  std::ranges::sort(entries, [](const Entry& a, const Entry& b) {
    return a.second->source().begin < b.second->source().begin;
  });
  return entries;
}

std::string KeyOf(const FieldDescriptor& field) {
  return field.name() == "initial" ? "default" : std::string(field.name());
}

// toml++ recurses once for each part of a dotted key, so a long enough one overflows the stack.
void RefuseDeepKeys(std::string_view text, std::string_view file) {
  constexpr int kMostDots = 200;
  int line = 1;
  int dots = 0;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\n') {
      ++line;
      dots = quote = 0;
    } else if (quote != 0) {
      if (quote == '"' && c == '\\') ++i;
      if (c == quote && quote != '#') quote = 0;
    } else if (c == '"' || c == '\'' || c == '#') {
      quote = c;
    } else if (c == ',') {
      dots = 0;
    } else if (c == '.' && ++dots > kMostDots) {
      throw Invalid("{}:{}: a key has more than {} parts", file, line, kMostDots);
    }
  }
}

// Unlike value<double>(), it also takes integers that a double holds only roughly.
std::optional<double> NumberOf(const toml::node& node) {
  if (const auto whole = node.value_exact<std::int64_t>()) return static_cast<double>(*whole);
  return node.value_exact<double>();
}

// Quotes let a number go past TOML's greatest integer.
template <typename Whole>
std::optional<Whole> WholeOf(const toml::node& node) {
  std::string digits = node.value_exact<std::string>().value_or("");
  if (const auto whole = node.value_exact<std::int64_t>()) digits = std::to_string(*whole);
  if (const auto real = node.value_exact<double>()) digits = fmt::format("{}", *real);
  return ParseAs<Whole>(digits);
}

class Binder {
 public:
  Binder(std::string_view file, Origins& origins, const TomlOptions& options)
      : file_(file), origins_(origins), options_(options) {}

  // Each key goes to the first of the messages that has it.
  void BindTable(const toml::node& node, const std::vector<Message*>& messages) {
    if (!node.is_table()) throw At(node, fmt::format("{} must be a table", Quoted(path_)));
    std::map<std::string, std::pair<Message*, const FieldDescriptor*>> targets;
    std::vector<std::string> keys;
    for (Message* message : messages) {
      origins_.try_emplace(message, Position(node));
      for (int i = 0; i < message->GetDescriptor()->field_count(); ++i) {
        const FieldDescriptor* field = message->GetDescriptor()->field(i);
        if (path_.empty() && std::ranges::count(options_.hidden, field->name()) > 0) continue;
        const auto* spread = field->is_map() ? VocabularyOf(*field) : nullptr;
        for (const std::string& key : spread ? *spread : std::vector{KeyOf(*field)}) {
          keys.push_back(key);
          targets.try_emplace(key, message, field);
        }
      }
    }
    for (const auto& [key, value] : InFileOrder(*node.as_table())) {
      const auto target = targets.find(key);
      if (target == targets.end()) throw At(*value, UnknownName("key", key, keys));
      const auto [message, field] = target->second;
      const auto* choice = field->containing_oneof();
      if (choice && message->GetReflection()->HasOneof(*message, choice)) {
        const auto* earlier = message->GetReflection()->GetOneofFieldDescriptor(*message, choice);
        throw At(*value, fmt::format("'{}' and '{}' exclude each other", earlier->name(), key));
      }
      const std::string outer = Enter(key, *value);
      BindField(key, *value, *message, *field);
      path_ = outer;
    }
  }

 private:
  std::string Position(const toml::node& node) const {
    return fmt::format("{}:{}", file_, node.source().begin.line);
  }

  Error At(const toml::node& node, std::string_view problem) const {
    return Invalid("{}: {}", Position(node), problem);
  }

  // Adds a part to the path, and returns the path as it was.
  std::string Enter(const std::string& part, const toml::node& node) {
    std::string outer = std::exchange(path_, path_.empty() ? part : path_ + "." + part);
    if (options_.on_key) options_.on_key(path_, Position(node));
    return outer;
  }

  const std::vector<std::string>* VocabularyOf(const FieldDescriptor& field) const {
    const auto found = options_.vocabularies.find(std::string(field.full_name()));
    return found == options_.vocabularies.end() ? nullptr : &found->second;
  }

  static Message& AddEntry(Message& message, const FieldDescriptor& map, const std::string& key) {
    Message& entry = *message.GetReflection()->AddMessage(&message, &map);
    entry.GetReflection()->SetString(&entry, map.message_type()->map_key(), key);
    return entry;
  }

  void BindField(const std::string& key, const toml::node& node, Message& message,
                 const FieldDescriptor& field) {
    const bool named = field.message_type() && field.message_type()->FindFieldByName("name");
    if (const auto* words = VocabularyOf(field)) {
      const std::optional<std::string> text = TextOf(node);
      if (!text) throw At(node, fmt::format("'{}' must be a string", key));
      if (field.is_map())
        return BindOne(node, AddEntry(message, field, key), *field.message_type()->map_value());
      if (std::ranges::count(*words, *text) == 0) throw At(node, UnknownName(key, *text, *words));
      BindOne(node, message, field);
    } else if (field.is_map()) {
      BindMap(node, "", message, field);
    } else if (field.is_repeated() && node.is_array()) {
      int index = 0;
      for (const toml::node& item : *node.as_array()) {
        const std::string outer = Enter(std::to_string(index++), item);
        BindOne(item, message, field);
        path_ = outer;
      }
    } else if (field.is_repeated() && named && node.is_table()) {
      for (const auto& [name, item] : InFileOrder(*node.as_table())) {
        Message& added = *message.GetReflection()->AddMessage(&message, &field);
        added.GetReflection()->SetString(&added, field.message_type()->FindFieldByName("name"),
                                         name);
        const std::string outer = Enter(name, *item);
        BindTable(*item, {&added});
        path_ = outer;
      }
    } else {
      BindOne(node, message, field);
    }
  }

  void BindMap(const toml::node& node, const std::string& prefix, Message& message,
               const FieldDescriptor& field) {
    if (!node.is_table()) throw At(node, fmt::format("'{}' must be a table", field.name()));
    const auto* item_type = field.message_type()->map_value()->message_type();
    for (const auto& [key, value] : InFileOrder(*node.as_table())) {
      const std::string outer = Enter(key, *value);
      // TOML reads a key with a dot, such as speed.0, as a table.
      if (value->is_table() && (item_type == nullptr || item_type == Value::descriptor())) {
        BindMap(*value, prefix + key + ".", message, field);
      } else {
        BindOne(*value, AddEntry(message, field, prefix + key), *field.message_type()->map_value());
      }
      path_ = outer;
    }
  }

  void BindOne(const toml::node& node, Message& message, const FieldDescriptor& field) {
    using google::protobuf::Reflection;
    const Reflection& reflection = *message.GetReflection();
    const auto store = [&](auto set, auto add, auto value, std::string_view expected) {
      if (!value) throw At(node, fmt::format("'{}' must be {}", KeyOf(field), expected));
      (reflection.*(field.is_repeated() ? add : set))(&message, &field, *value);
    };
    // Of SetString's overloads.
    using StoreString = void (Reflection::*)(Message*, const FieldDescriptor*, std::string) const;
    switch (field.cpp_type()) {
      case FieldDescriptor::CPPTYPE_DOUBLE:
        return store(&Reflection::SetDouble, &Reflection::AddDouble, NumberOf(node), "a number");
      case FieldDescriptor::CPPTYPE_UINT32:
        return store(&Reflection::SetUInt32, &Reflection::AddUInt32, WholeOf<std::uint32_t>(node),
                     "a whole number from 0");
      case FieldDescriptor::CPPTYPE_UINT64:
        return store(&Reflection::SetUInt64, &Reflection::AddUInt64, WholeOf<std::uint64_t>(node),
                     "a whole number from 0");
      case FieldDescriptor::CPPTYPE_BOOL:
        return store(&Reflection::SetBool, &Reflection::AddBool, node.value_exact<bool>(),
                     "true or false");
      case FieldDescriptor::CPPTYPE_STRING:
        return store(StoreString{&Reflection::SetString}, &Reflection::AddString, TextOf(node),
                     "a string");
      case FieldDescriptor::CPPTYPE_ENUM:
        return store(&Reflection::SetEnumValue, &Reflection::AddEnumValue, EnumOf(node, field),
                     "a string");
      default:
        break;
    }
    Message* child = field.is_repeated() ? reflection.AddMessage(&message, &field)
                                         : reflection.MutableMessage(&message, &field);
    if (auto* value = dynamic_cast<Value*>(child)) {
      *value = ValueOf(node);
    } else {
      BindTable(node, {child});
    }
  }

  // A size expression that is just a constant needs no quotes.
  static std::optional<std::string> TextOf(const toml::node& node) {
    if (const auto number = NumberOf(node)) return fmt::format("{}", *number);
    return node.value<std::string>();
  }

  std::optional<int> EnumOf(const toml::node& node, const FieldDescriptor& field) const {
    const auto text = node.value<std::string>();
    if (!text) return std::nullopt;
    const auto& type = *field.enum_type();
    const std::size_t prefix = type.value(0)->name().rfind('_') + 1;
    std::vector<std::string> names;
    for (int i = 1; i < type.value_count(); ++i) {
      const std::string name = Lowered(type.value(i)->name().substr(prefix));
      if (name == *text) return type.value(i)->number();
      names.push_back(name);
    }
    throw At(node, UnknownName(field.name(), *text, names));
  }

  Value ValueOf(const toml::node& node, int depth = 0) const {
    // Protobuf would refuse to carry a much deeper one.
    constexpr int kDeepestList = 8;
    if (depth > kDeepestList) throw At(node, "lists are nested too deeply");
    Value value;
    if (const auto number = NumberOf(node)) {
      value.set_number_value(*number);
    } else if (node.is_boolean()) {
      value.set_bool_value(*node.value<bool>());
    } else if (node.is_string()) {
      value.set_string_value(*node.value<std::string>());
    } else if (node.is_array()) {
      auto& list = *value.mutable_list_value();
      for (const toml::node& item : *node.as_array()) *list.add_values() = ValueOf(item, depth + 1);
    } else if (node.is_table() && depth == 0) {
      for (const auto& [key, item] : InFileOrder(*node.as_table())) {
        (*value.mutable_struct_value()->mutable_fields())[key] = ValueOf(*item, depth + 1);
      }
    } else {
      throw At(node, "expected a number, true, false, a string or a list");
    }
    return value;
  }

  std::string_view file_;
  Origins& origins_;
  const TomlOptions& options_;
  std::string path_;
};

}  // namespace

void MergeToml(std::string_view text, std::string_view file, Message& root, Origins& origins,
               const TomlOptions& options) {
  RefuseDeepKeys(text, file);
  toml::table table;
  try {
    table = toml::parse(text, file);
  } catch (const toml::parse_error& error) {
    throw Invalid("{}:{}: {}", file, error.source().begin.line, error.description());
  }
  std::vector<Message*> messages = {&root};
  if (const auto* inlined = root.GetDescriptor()->FindFieldByName(options.inlined)) {
    messages.push_back(root.GetReflection()->MutableMessage(&root, inlined));
  }
  Binder(file, origins, options).BindTable(table, messages);
}

}  // namespace throng::model
