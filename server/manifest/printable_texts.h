#pragma once

#include <google/protobuf/message.h>

namespace throng::model {

// Makes every text in the message, at any depth, fit for a terminal or a table: see Printable.
// Maps are left alone, for they hold values and not prose.
void MakeTextsPrintable(google::protobuf::Message& message);

}  // namespace throng::model
