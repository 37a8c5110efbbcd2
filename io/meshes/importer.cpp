#include "io/meshes/importer.h"

#include <assimp/MemoryIOWrapper.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <map>
#include <mutex>

#include "core/error.h"
#include "core/text.h"
#include "io/mesh_file.h"
#include "io/meshes/preflight.h"

namespace pixref::io {
namespace {

/// The files that assimp may open: ordinary ones within the size limit, so that a model cannot name
/// a pipe or a device. Text comes without the byte order mark, which assimp takes for data.
class Files final : public Assimp::IOSystem {
 public:
  bool Exists(const char* name) const override {
    std::error_code error;
    return std::filesystem::file_size(name, error) <= kMaxMeshFileBytes && !error;
  }
  char getOsSeparator() const override { return '/'; }

  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    if (!Exists(name)) return nullptr;
    const auto [found, is_new] = contents_.try_emplace(name);
    std::string& bytes = found->second;
    if (is_new) bytes = read(name);
    return new Assimp::MemoryIOStream(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  }
  void Close(Assimp::IOStream* stream) override { delete stream; }

 private:
  static std::string read(const std::filesystem::path& path) {
    const std::string extension = extension_of(path);
    if (extension == ".obj" || extension == ".mtl" || extension == ".gltf") {
      return read_text(path) + "\n";
    }
    std::string bytes = read_file(path);
    if (bytes.starts_with("\xEF\xBB\xBFsolid") || bytes.starts_with("\xEF\xBB\xBF;")) {
      bytes.erase(0, 3);  // STL and FBX as text.
    }
    return bytes;
  }

  std::map<std::string, std::string> contents_;
};

/// What assimp logs while this lives. The log is the only place where it admits to dropping faces.
/// It has one for the whole process, hence the lock.
class Log {
 public:
  Log() { aiAttachLogStream(&stream_); }
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;
  ~Log() { aiDetachLogStream(&stream_); }

  bool mentions(std::string_view words) const { return text_.contains(words); }

 private:
  static std::mutex& mutex() {
    static std::mutex one;
    return one;
  }

  std::scoped_lock<std::mutex> lock_{mutex()};
  std::string text_;
  aiLogStream stream_{
      [](const char* line, char* self) { reinterpret_cast<Log*>(self)->text_ += line; },
      reinterpret_cast<char*>(this)};
};

}  // namespace

std::shared_ptr<const aiScene> import_scene(const std::filesystem::path& path,
                                            std::vector<std::string>& notes) {
  const Log log;
  const auto importer = std::make_shared<Assimp::Importer>();
  importer->SetIOHandler(new Files);  // The importer owns it.
  const aiScene* scene = importer->ReadFile(
      path.c_str(), aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_FlipUVs);
  if (scene == nullptr) {
    throw InputError("it is damaged, incomplete or not of this type ({})",
                     trim(importer->GetErrorString()));
  }
  if (log.mentions("out-of-range indices") || log.mentions("were dropped")) {
    throw InputError("it is damaged: some of its faces name vertices that it does not have");
  }
  if (log.mentions("Unable to locate fallback material")) {
    notes.emplace_back("its material file was not found, so it is drawn in grey");
  }
  return {importer, scene};
}

}  // namespace pixref::io
