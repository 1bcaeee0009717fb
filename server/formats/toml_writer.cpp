#include "server/formats/toml_writer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <google/protobuf/reflection.h>
#include <google/protobuf/struct.pb.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdint>
#include <limits>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "server/base/strings.h"

namespace throng::formats {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Value;

// Each is "key = value".
using Lines = std::vector<std::string>;

std::string String(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    const auto byte = static_cast<unsigned char>(c);
    quoted += std::iscntrl(byte) != 0 ? fmt::format("\\u{:04x}", byte) : std::string(1, c);
  }
  return quoted + '"';
}

std::string Key(const std::string& key) { return IsAlphanumericOr(key, "_") ? key : String(key); }

// TOML's integers have no negative zero.
std::string Number(double number) {
  return number == 0 && std::signbit(number) ? "-0.0" : fmt::format("{}", number);
}

// TOML's integers are signed, so the upper half of the seeds goes in quotes.
std::string Whole(std::uint64_t number) {
  const std::string digits = std::to_string(number);
  return number > std::numeric_limits<std::int64_t>::max() ? String(digits) : digits;
}

std::string List(const std::vector<std::string>& items) {
  return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string InlineTable(const Lines& lines) {
  return lines.empty() ? "{}" : fmt::format("{{ {} }}", fmt::join(lines, ", "));
}

std::string ValueText(const Value& value) {
  if (value.has_number_value()) return Number(value.number_value());
  if (value.has_bool_value()) return value.bool_value() ? "true" : "false";
  if (value.has_struct_value()) {
    Lines lines;
    for (const auto& [key, item] : value.struct_value().fields()) {
      lines.push_back(Key(key) + " = " + ValueText(item));
    }
    std::ranges::sort(lines);
    return InlineTable(lines);
  }
  if (!value.has_list_value()) return String(value.string_value());
  std::vector<std::string> items;
  for (const Value& item : value.list_value().values()) items.push_back(ValueText(item));
  return List(items);
}

std::vector<const FieldDescriptor*> FieldsOf(const Message& message) {
  std::vector<const FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  return fields;
}

std::string FieldText(const Message& message, const FieldDescriptor& field);

Lines LinesOf(const Message& message) {
  Lines lines;
  for (const FieldDescriptor* field : FieldsOf(message)) {
    lines.push_back(fmt::format("{} = {}", field->name(), FieldText(message, *field)));
  }
  return lines;
}

Lines LinesOfMap(const Message& message, const FieldDescriptor& field) {
  Lines lines;
  for (const Message& entry :
       message.GetReflection()->GetRepeatedFieldRef<Message>(message, &field)) {
    const std::string key =
        entry.GetReflection()->GetString(entry, field.message_type()->map_key());
    lines.push_back(Key(key) + " = " + FieldText(entry, *field.message_type()->map_value()));
  }
  std::ranges::sort(lines, {},
                    [](std::string_view line) { return line.substr(line[0] == '"' ? 1 : 0); });
  return lines;
}

std::string FieldText(const Message& message, const FieldDescriptor& field) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  if (field.is_map()) return InlineTable(LinesOfMap(message, field));
  if (field.is_repeated()) {
    std::vector<std::string> items;
    for (const double item : reflection.GetRepeatedFieldRef<double>(message, &field)) {
      items.push_back(Number(item));
    }
    return List(items);
  }
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return Number(reflection.GetDouble(message, &field));
    case FieldDescriptor::CPPTYPE_UINT32:
      return Whole(reflection.GetUInt32(message, &field));
    case FieldDescriptor::CPPTYPE_UINT64:
      return Whole(reflection.GetUInt64(message, &field));
    case FieldDescriptor::CPPTYPE_BOOL:
      return reflection.GetBool(message, &field) ? "true" : "false";
    case FieldDescriptor::CPPTYPE_STRING:
      return String(reflection.GetString(message, &field));
    case FieldDescriptor::CPPTYPE_ENUM: {
      const std::string_view name = reflection.GetEnum(message, &field)->name();
      return String(Lowered(name.substr(field.enum_type()->value(0)->name().rfind('_') + 1)));
    }
    case FieldDescriptor::CPPTYPE_MESSAGE: {
      const Message& child = reflection.GetMessage(message, &field);
      const auto* value = dynamic_cast<const Value*>(&child);
      return value ? ValueText(*value) : InlineTable(LinesOf(child));
    }
    default:
      throw std::logic_error(
          fmt::format("{} has a type that is not written as TOML", field.full_name()));
  }
}

std::string Section(const std::string& heading, const Lines& lines) {
  return fmt::format("\n{}\n{}{}", heading, fmt::join(lines, "\n"), lines.empty() ? "" : "\n");
}

}  // namespace

std::string ToInlineToml(const Message& message) { return InlineTable(LinesOf(message)); }

std::string ToToml(const Message& message) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  std::string keys;
  std::string sections;
  for (const FieldDescriptor* field : FieldsOf(message)) {
    const std::string heading = fmt::format("[{}]", field->name());
    if (!field->message_type()) {
      keys += fmt::format("{} = {}\n", field->name(), FieldText(message, *field));
    } else if (field->is_map()) {
      sections += Section(heading, LinesOfMap(message, *field));
    } else if (field->is_repeated()) {
      for (const Message& item : reflection.GetRepeatedFieldRef<Message>(message, field)) {
        sections += Section("[" + heading + "]", LinesOf(item));
      }
    } else {
      sections += Section(heading, LinesOf(reflection.GetMessage(message, field)));
    }
  }
  return keys + sections;
}

}  // namespace throng::formats
