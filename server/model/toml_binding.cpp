#include "server/model/toml_binding.h"

#include <google/protobuf/struct.pb.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cctype>
#include <vector>

#include "server/base/error.h"
#include "server/base/names.h"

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
  return field.name() == "initial" ? "default" : field.name();
}

class Binder {
 public:
  Binder(std::string_view file, Origins& origins) : file_(file), origins_(origins) {}

  // Each key goes to the first of the messages that has it.
  void BindTable(const toml::node& node, const std::vector<Message*>& messages) {
    if (!node.is_table()) throw At(node, "expected a table");
    std::map<std::string, std::pair<Message*, const FieldDescriptor*>> targets;
    std::vector<std::string> keys;
    for (Message* message : messages) {
      origins_.try_emplace(message, Position(node));
      for (int i = 0; i < message->GetDescriptor()->field_count(); ++i) {
        const FieldDescriptor* field = message->GetDescriptor()->field(i);
        keys.push_back(KeyOf(*field));
        targets.try_emplace(keys.back(), message, field);
      }
    }
    for (const auto& [key, value] : InFileOrder(*node.as_table())) {
      const auto target = targets.find(key);
      if (target == targets.end()) throw At(*value, UnknownName("key", key, keys));
      BindField(*value, *target->second.first, *target->second.second);
    }
  }

 private:
  std::string Position(const toml::node& node) const {
    return fmt::format("{}:{}", file_, node.source().begin.line);
  }

  Error At(const toml::node& node, std::string_view problem) const {
    return Invalid("{}: {}", Position(node), problem);
  }

  void BindField(const toml::node& node, Message& message, const FieldDescriptor& field) {
    const bool named = field.message_type() && field.message_type()->FindFieldByName("name");
    if (field.is_map()) {
      BindMap(node, "", message, field);
    } else if (field.is_repeated() && node.is_array()) {
      for (const toml::node& item : *node.as_array()) BindOne(item, message, field);
    } else if (field.is_repeated() && named && node.is_table()) {
      for (const auto& [name, item] : InFileOrder(*node.as_table())) {
        Message& added = *message.GetReflection()->AddMessage(&message, &field);
        added.GetReflection()->SetString(&added, field.message_type()->FindFieldByName("name"),
                                         name);
        BindTable(*item, {&added});
      }
    } else {
      BindOne(node, message, field);
    }
  }

  void BindMap(const toml::node& node, const std::string& prefix, Message& message,
               const FieldDescriptor& field) {
    if (!node.is_table()) throw At(node, fmt::format("'{}' must be a table", field.name()));
    for (const auto& [key, value] : InFileOrder(*node.as_table())) {
      if (value->is_table()) {
        BindMap(*value, prefix + key + ".", message, field);
        continue;
      }
      Message& entry = *message.GetReflection()->AddMessage(&message, &field);
      entry.GetReflection()->SetString(&entry, field.message_type()->map_key(), prefix + key);
      BindOne(*value, entry, *field.message_type()->map_value());
    }
  }

  void BindOne(const toml::node& node, Message& message, const FieldDescriptor& field) {
    using google::protobuf::Reflection;
    const Reflection& reflection = *message.GetReflection();
    const auto store = [&](auto set, auto add, auto value, std::string_view expected) {
      if (!value) throw At(node, fmt::format("'{}' must be {}", KeyOf(field), expected));
      (reflection.*(field.is_repeated() ? add : set))(&message, &field, *value);
    };
    switch (field.cpp_type()) {
      case FieldDescriptor::CPPTYPE_DOUBLE:
        return store(&Reflection::SetDouble, &Reflection::AddDouble, node.value<double>(),
                     "a number");
      case FieldDescriptor::CPPTYPE_UINT32:
        return store(&Reflection::SetUInt32, &Reflection::AddUInt32, node.value<std::uint32_t>(),
                     "a whole number");
      case FieldDescriptor::CPPTYPE_BOOL:
        return store(&Reflection::SetBool, &Reflection::AddBool, node.value_exact<bool>(),
                     "true or false");
      case FieldDescriptor::CPPTYPE_STRING:
        return store(&Reflection::SetString, &Reflection::AddString, TextOf(node), "a string");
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
    if (node.is_number()) return fmt::format("{}", *node.value<double>());
    return node.value<std::string>();
  }

  std::optional<int> EnumOf(const toml::node& node, const FieldDescriptor& field) const {
    const auto text = node.value<std::string>();
    if (!text) return std::nullopt;
    const auto& type = *field.enum_type();
    const std::size_t prefix = type.value(0)->name().rfind('_') + 1;
    std::vector<std::string> names;
    for (int i = 1; i < type.value_count(); ++i) {
      std::string name = type.value(i)->name().substr(prefix);
      for (char& c : name) c = static_cast<char>(std::tolower(c));
      if (name == *text) return type.value(i)->number();
      names.push_back(name);
    }
    throw At(node, UnknownName(field.name(), *text, names));
  }

  Value ValueOf(const toml::node& node) const {
    Value value;
    if (node.is_number()) {
      value.set_number_value(*node.value<double>());
    } else if (node.is_boolean()) {
      value.set_bool_value(*node.value<bool>());
    } else if (node.is_string()) {
      value.set_string_value(*node.value<std::string>());
    } else if (node.is_array()) {
      auto& list = *value.mutable_list_value();
      for (const toml::node& item : *node.as_array()) *list.add_values() = ValueOf(item);
    } else {
      throw At(node, "expected a number, true, false, a string or a list");
    }
    return value;
  }

  std::string_view file_;
  Origins& origins_;
};

}  // namespace

void MergeToml(std::string_view text, std::string_view file, Message& root,
               std::string_view inlined, Origins& origins) {
  toml::table table;
  try {
    table = toml::parse(text, file);
  } catch (const toml::parse_error& error) {
    throw Invalid("{}:{}: {}", file, error.source().begin.line, error.description());
  }
  Message* inner = root.GetReflection()->MutableMessage(
      &root, root.GetDescriptor()->FindFieldByName(std::string(inlined)));
  Binder(file, origins).BindTable(table, {&root, inner});
}

}  // namespace throng::model
