#include "server/manifest/engine_declarations.h"

#include "server/manifest/model_files.h"
#include "server/manifest/toml_binding.h"

namespace throng::model {

v1::Model EngineDeclarations(const std::string& file) {
  v1::Model declared;
  Origins ignored;
  MergeToml(EmbeddedFiles().at(file), file, declared, ignored);
  return declared;
}

}  // namespace throng::model
