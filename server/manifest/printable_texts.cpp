#include "server/manifest/printable_texts.h"

#include <vector>

#include "server/base/printable.h"

namespace throng::model {

void MakeTextsPrintable(google::protobuf::Message& message) {
  using google::protobuf::FieldDescriptor;
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    const bool text = field->type() == FieldDescriptor::TYPE_STRING;
    if (field->is_map() || (!text && field->type() != FieldDescriptor::TYPE_MESSAGE)) continue;
    if (field->is_repeated()) {
      for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
        if (text) {
          reflection.SetRepeatedString(&message, field, i,
                                       Printable(reflection.GetRepeatedString(message, field, i)));
        } else {
          MakeTextsPrintable(*reflection.MutableRepeatedMessage(&message, field, i));
        }
      }
    } else if (text) {
      reflection.SetString(&message, field, Printable(reflection.GetString(message, field)));
    } else {
      MakeTextsPrintable(*reflection.MutableMessage(&message, field));
    }
  }
}

}  // namespace throng::model
