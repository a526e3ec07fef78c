#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "compiler/lsp/namesakes.h"

namespace floe::lsp {

// The places at which a rename writes its new name, in any number of analyses.
struct Renaming {
  struct File {
    std::shared_ptr<const SourceFile> source;
    std::set<uint32_t> offsets;  // Where the old name stands, from the start of the text.
    bool is_own = false;         // In any of the analyses.
  };

  std::string old_name;
  std::string new_name;
  std::map<std::string, File> files;  // By path.

  // Throws RequestError. `place` is such as "main.cf:3:7", or empty.
  [[noreturn]] void refuse(std::string_view place, std::string_view reason) const;
};

// Where the text reads the attribute in a field of Python's `format`, as in "{0.host.mtu:>5}".
size_t find_in_format_field(std::string_view text, std::string_view attribute, size_t from = 0);

// Adds the places of one declaration in one analysis, and refuses if it may have others that
// cannot be told. The methods for what is no model are in rename_in_code.cc.
class Renamer {
 public:
  Renamer(Analysis& analysis, const Declaration& declaration, Renaming& renaming);

  void run();

 private:
  void check_definitions();
  void add_uses();
  void add_doubtful_use(const Occurrence& occurrence);
  void check_broken_text(const Namespace& space);
  void add_strings(const Namespace& space);
  void add_arguments(const TypedNode& call);
  void add_spreads(const TypedNode& node, const ast::Arguments& arguments);

  void add_policy();
  void add_python(const Module& module);
  void check_probes_in_python(const PythonFile& file);
  std::vector<Mention> mentions_in(const PythonFile& file, const std::string& name);
  void add_templates();
  void add_template_name(const TemplateCall& call, const TemplateName& name);
  void check_untraced_templates(const std::filesystem::path& root, bool has_unknown_call);
  void check_strings_in_tags(const TemplateFile& file);

  // The span holds the old name, perhaps at the end of a path or in quotes.
  void add(Span span);
  void add(const FilePlace& place, const std::string& bytes, bool is_own);
  [[noreturn]] void refuse(Span span, std::string_view reason) const;
  [[noreturn]] void refuse(const FilePlace& place, std::string_view reason) const;

  [[nodiscard]] bool is_attribute() const { return as<Attribute>(declaration_) != nullptr; }
  [[nodiscard]] bool is_variable() const { return as<Scope::Variable>(declaration_) != nullptr; }
  // Whether an instance of the type may have the attribute.
  bool may_have_attribute(const ValueType& type);
  // Whether the module's Python means the entity or the typedef by this path.
  [[nodiscard]] bool is_meant_by(std::string_view path, const Module& module) const;
  bool is_own(std::string_view module);
  bool is_own_file(const std::filesystem::path& path);

  Analysis& analysis_;
  Declaration declaration_;
  Renaming& renaming_;
  const std::string& name_ = renaming_.old_name;
  std::string_view full_name_;  // Only of an entity or a typedef.
  std::vector<Occurrence> occurrences_;
  Namesakes namesakes_;
  bool is_quoted_ = false;  // Whether a string of the project's own models is the attribute's name.
  std::map<const TemplateStep*, bool> is_renamed_;  // Of the steps with the name that calls reach.
};

}  // namespace floe::lsp
