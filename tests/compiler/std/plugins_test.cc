// What each plugin gives. The values are those of the real `std`; the messages are floe's own.

#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <initializer_list>
#include <string>

#include "tests/compiler/std/compiled.h"

namespace floe {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* kPrelude = R"cf(
entity Host:
    string name
    int rank
end
Host.peer [0:1] -- Host
implement Host using std::none
unknown = std::get_env("FLOE_UNSET_VARIABLE")
web = Host(name="web", rank=2, peer=db)
db = Host(name="db", rank=2, peer=web)
spare = Host(name="spare", rank=1)
vague = Host(name="vague", rank=unknown)
fedora = std::OS(name="fedora", family=std::OS(name="redhat", family=std::OS(name="linux")))
)cf";

struct Case {
  const char* expression;
  const char* expected;
};

CompilationOptions evaluating(const std::string& expression) {
  return with_main("result = " + expression + kPrelude);
}

void expect_results(std::initializer_list<Case> cases, const StdOptions& options = {}) {
  for (const auto& [expression, expected] : cases) {
    EXPECT_EQ(Compiled(evaluating(expression), options).result(), expected) << expression;
  }
}

TEST(StdPlugins, OnStrings) {
  expect_results({
      {R"(std::capitalize("wEB one"))", "'Web one'"},
      {R"(std::upper(r"ß") + std::lower(r"É"))", "'SSé'"},
      {R"(std::length(r"né"))", "2"},
      {R"(std::limit(r"névé", 2) + std::limit(r"névé", -3))", "'nén'"},
      {R"(std::hostname("web.example.com"))", "'web'"},
      {R"(std::split("a::b::", "::"))", "['a', 'b', '']"},
      {R"(std::replace("aaa", "aa", "b"))", "'ba'"},
      {R"(std::replace(r"né", "", "-"))", "'-n-é-'"},
      {R"(std::unique_file("a-", "seed", ".x"))", "'a-fe4c0f30aa359c41d9f9a5f69c8c4192.x'"},
      {R"(std::format("{1:>{0}}|{n!r}|{{}}", 3, 7, n="a"))", R"("  7|'a'|{}")"},
      {R"(std::format("{0.peer.name} {1[k]} {2}", web, {"k": null}, [1]))", "'db None @[1]'"},
      {R"(std::json_dumps({r"é": [1, 2.0, null]}))", R"('{"\\u00e9": [1, 2.0, null]}')"},
      {R"(std::json_loads('{"a": 1, "b": [[1e2]], "a": true}'))", "{'a': True, 'b': [[100.0]]}"},
      {R"([std::is_base64_encoded(s) for s in ["YQ==", "YQ=", ""]])", "[True, False, True]"},
  });
}

TEST(StdPlugins, OnCollections) {
  expect_results({
      {"std::sequence(3, start=-1)", "[-1, 0, 1]"},
      {"std::sequence(-3)", "[]"},
      {"std::sequence(2, 2 ** 64)", "[18446744073709551616, 18446744073709551617]"},
      {"std::at([1, 2, 3], -1)", "3"},
      {R"(std::item(["ab", r"né"], 1))", "['b', 'é']"},
      {R"(std::flatten(std::json_loads('[[1, [2]], "ab", {"k": 1}]')))", "[1, [2], 'a', 'b', 'k']"},
      {R"([std::unique([1, 1.0]), std::unique([1, "1"])])", "[False, True]"},
      {R"(std::dict_keys({"b": 1, "a": 2}))", "['b', 'a']"},
      {R"(std::dict_get({"a": "b"}, "a"))", "'b'"},
      {R"(std::contains({"a": 1}, "b"))", "False"},
      {"[std::isset(null), std::invert(false), std::inlineif(false, 1, 2)]", "[False, True, 2]"},
      {"[std::assert(true), std::equals(1, true)]", "[null, null]"},
  });
}

TEST(StdPlugins, OnInstances) {
  expect_results({
      {R"(std::select(std::filter([web, db], web), "name"))", "['db']"},
      {R"(std::select(std::key_sort([web, db, spare], "rank"), "name"))", "['spare', 'web', 'db']"},
      {R"(std::select(std::key_sort([db, web], "peer.name"), "name"))", "['web', 'db']"},
      {R"(std::attr(web, "peer") == db)", "True"},
      {R"([std::getattr(web, "rank", 0), std::getattr(web, "size", 0)])", "[2, 0]"},
      {R"(std::is_instance(web, "__config__::Host"))", "True"},
      {R"(std::is_instance(web, "std::OS"))", "False"},
      {R"([std::familyof(fedora, "redhat"), std::familyof(fedora, "linux")])", "[True, False]"},
      {"std::objid(web) == std::objid(db)", "False"},
  });
}

TEST(StdPlugins, OnUnknowns) {
  expect_results({
      {"std::upper(unknown)", "<unknown>"},
      {"std::count([1, unknown])", "2"},
      {"std::len([1, unknown])", "<unknown>"},
      {"std::at([1, unknown], 0)", "1"},
      {"[std::is_unknown(unknown), std::is_unknown([unknown])]", "[True, False]"},
      {R"(std::select([web, vague], "rank"))", "<unknown>"},
      {R"(std::getattr(vague, "rank", 0))", "<unknown>"},
      {R"(std::get_env("FLOE_UNSET_VARIABLE", "other"))", "'other'"},
  });
}

TEST(StdPlugins, OnAddresses) {
  expect_results({
      {R"(std::add_to_ip("10.0.0.255", 2))", "'10.0.1.1'"},
      {R"(std::add_to_ip("::", 2 ** 112 + 1))", "'1::1'"},
      {R"(std::add_to_ip("::1.2.3.4", 0))", "'::102:304'"},
      {R"(std::ipindex("10.0.0.0/30", -1, keep_prefix=true))", "'10.0.0.3/30'"},
      {R"(std::ip_address_from_interface("2001:DB8:0:0:1:0:0:1/64"))", "'2001:db8::1:0:0:1'"},
      {R"(std::network_address("10.0.17.1/20"))", "'10.0.16.0'"},
      {R"(std::netmask("::1/20"))", "'ffff:f000::'"},
      {R"(std::prefixlen("10.0.0.1/0.0.0.255"))", "24"},
      {"std::prefixlength_to_netmask(0)", "'0.0.0.0'"},
  });
}

TEST(StdPlugins, SayWhatIsWrongWithACall) {
  for (const auto& [expression, expected] : std::initializer_list<Case>{
           {"std::count()", "the argument `item_list` is missing"},
           {"std::count([], [])", "too many arguments: it takes 1, not 2"},
           {"std::count([], item_list=[])", "the argument `item_list` is given twice"},
           {"std::count(items=[])", "it has no parameter `items`"},
           {"std::count(1)", "`item_list` must be a list, not 1"},
           {"std::limit(unknown, 1.0)", "`length` must be an int, not 1.0"},
           {R"(std::assert(false, "why"))", "assertion failed: why"},
           {"std::at([1], 1)", "the index 1 is out of range for a list of length 1"},
           {R"(std::split("a", ""))", "`delim` must not be empty"},
           {R"(std::select([web], "nam"))", "`__config__::Host` has no attribute `nam`"},
           {R"(std::getattr(spare, "peer", 0))", "the optional relation `peer` of"},
           {R"(std::key_sort([web, db], "peer"))", "have no order"},
           {R"(std::is_instance([1], "list"))", "no entity or typedef has the full name"},
           {R"(std::add_to_ip("255.255.255.255", 1))", "no address lies 1 past"},
           {R"(std::ipindex("10.0.0.1/30", 1))", "an IP network with no host bits set"},
           {R"(std::ipindex("10.0.0.0/30", -5))", "has no address at position -5"},
           {R"(std::json_loads("[1,]"))", "not valid JSON at character"},
           {"std::json_dumps(web)", "JSON cannot hold an instance"},
           {R"(std::format("{} {0}", 1))", "mixes `{}` with numbered fields"},
           {"std::print([10 ** 4300])", "at most 4300 digits"},
       }) {
    EXPECT_THAT(Compiled(evaluating(expression)).result(),
                AllOf(StartsWith("error: `std::"), HasSubstr(expected)));
  }
}

TEST(StdPlugins, PrintAsPythonSeesTheValue) {
  EXPECT_EQ(
      Compiled(with_main(R"(for x in ["a", 1.0, true, null, {"k": [null]}]: std::print(x) end)"))
          .output(),
      "a\n1.0\nTrue\nNone\n@{'k': [null]}\n");
}

TEST(StdPlugins, ValidateTypes) {
  struct TypeCase {
    std::string type;
    std::string valid;
    std::string invalid;
    std::string parameters = "{}";
  };
  for (const auto& [type, valid, invalid, parameters] : std::initializer_list<TypeCase>{
           {"ipaddress.IPv4Address", "'10.0.0.1'", "'10.0.0.01'"},
           {"ipaddress.IPv4Network", "'10.0.0.0/255.0.0.0'", "'10.0.0.1/8'"},
           {"ipaddress.IPv6Interface", "'fe80::1%eth0/64'", "'10.0.0.1/8'"},
           {"pydantic.IPvAnyAddress", "2 ** 128 - 1", "2 ** 128"},
           {"datetime.date", "'2024-02-29'", "'2023-02-29'"},
           {"datetime.time", "'23:59:59.5+02:00'", "'24:00'"},
           {"datetime.datetime", "'2024-02-29 12:30Z'", "'2024-02-29T12'"},
           {"uuid.UUID", "'123e4567e89b12d3a456426614174000'", "'123e4567-e89b'"},
           {"pydantic.EmailStr", "'a.b+c@example.com'", "'a@localhost'"},
           {"pydantic.NameEmail", "'A B <a@example.com>'", "'A, B <a@example.com>'"},
           {"pydantic.AnyUrl", "'postgres://db:5432/main'", "'example.com'"},
           {"pydantic.AnyHttpUrl", "'http://[::1]:80/a b'", "'ftp://example.com'"},
           {"pydantic.HttpUrl", "'https://a:b@example.com'", "'https://example.com:65536'"},
           {"pydantic.PositiveInt", "' 1.00'", "'1 .00'"},
           {"pydantic.NegativeFloat", "'-1._5'", "0"},
           {"pydantic.conint", "6", "8", R"({"ge": 6, "multiple_of": 3})"},
           {"pydantic.conint", "1", "true", R"({"strict": true})"},
           {"pydantic.confloat", "0.5", "1", R"({"gt": 0, "lt": 1})"},
           {"pydantic.constr", "r'né'", "r'névé'", R"({"min_length": 1, "max_length": 2})"},
           {"pydantic.constr", R"("a\x1f")", R"("a\x85")",
            R"({"strip_whitespace": true, "min_length": 2})"},
           {"pydantic.conint", R"("\x0c1")", R"("\x1c1")", "{}"},
           {"pydantic.confloat", R"("\x0c1")", R"("\x1c1")", "{}"},
           {"pydantic.constr", "'ba'", "'ab'", R"({"regex": "b"})"},
           {"pydantic.constr", "'ab'", "'a'", R"({"pattern": "b"})"},
       }) {
    const std::string expression = absl::StrCat("[std::validate_type('", type, "', x, ", parameters,
                                                ") for x in [", valid, ", ", invalid, "]]");
    EXPECT_EQ(Compiled(evaluating(expression)).result(), "[True, False]") << expression;
  }
}

TEST(StdPlugins, AskForPythonRatherThanGuess) {
  expect_results({
      {R"(std::template("a.j2"))", "needs Python"},
      {R"(std::validate_type("pydantic.conint", 1, {"gt": null}))", "needs Python"},
      {R"(std::validate_type("pydantic.condecimal", 1))", "needs Python"},
      {R"(std::validate_type("pydantic.constr", "a", {"pattern": r"\pL"}))", "needs Python"},
  });
}

// The native plugins, as if `std` were installed in an environment that has the wheel.
class Installed final : public PluginHost {
 public:
  explicit Installed(Dialect::Std release) : release_(release) {}
  void load(const Project& project, Plugins& plugins, Diagnostics& diagnostics) override {
    project_ = project;
    project_.dialect.std = release_;
    host_->load(project_, plugins, diagnostics);
  }

 private:
  Dialect::Std release_;
  Project project_;
  std::unique_ptr<PluginHost> host_ =
      make_std_host({.environment = {}, .python = StdOptions::Python::kInstalled});
};

TEST(StdPlugins, DoNotAnswerForAnotherStd) {
  const CompilationOptions options = with_main("result = std::count([1])");
  EXPECT_EQ(Compiled(options, std::make_unique<Installed>(Dialect::Std::kKnown)).result(), "1");
  EXPECT_THAT(Compiled(options, std::make_unique<Installed>(Dialect::Std::kOther)).result(),
              testing::HasSubstr("`std::count`"));
}

// Beside a Python host, a native plugin answers only what is beyond doubt.
TEST(StdPlugins, LeaveErrorsAndOddInputToAPythonHost) {
  for (const auto& [expression, expected] : std::initializer_list<Case>{
           {R"(std::add_to_ip("10.0.0.1", 1))", "'10.0.0.2'"},
           {R"(std::ipindex("10.0.0.0/8", 1))", "'10.0.0.1'"},
           {R"(std::validate_type("ipaddress.IPv4Address", "10.0.0"))", "False"},
           {R"(std::validate_type("pydantic.constr", "a", {"regex": "a"}))", "True"},
           {R"(std::validate_type("pydantic.HttpUrl", "http://example.com"))", "True"},
           {R"(std::validate_type("pydantic.HttpUrl", "http://xn--a.example"))", "needs Python"},
           {R"(std::validate_type("pydantic.NonPositiveInt", "0-3"))", "needs Python"},
           {R"(std::add_to_ip("::ffff:1.2.3.4", 1))", "needs Python"},
           {R"(std::upper(r"é"))", "needs Python"},
           {R"(std::json_loads(r'"\ud800"'))", "needs Python"},
           {"std::count(1)", "needs Python"},
       }) {
    const Compiled compiled(with_main(std::string("result = ") + expression),
                            std::make_unique<Installed>(Dialect::Std::kKnown));
    EXPECT_EQ(compiled.result(), expected) << expression;
  }
}

// Each would take far more than the limit, from arguments that are well within it.
TEST(StdPlugins, StopAtTheMemoryLimit) {
  for (const char* expression : {
           "std::sequence(10 ** 12)",
           R"(std::replace(text, "", text))",
           R"(std::flatten([text for x in std::sequence(50)]))",
           R"(std::format(std::replace(text, " ", "{0}"), text))",
           R"(std::split(std::replace(text, " ", "          "), " "))",
           R"(std::json_dumps([text for x in std::sequence(100)]))",
           R"(std::print([text for x in std::sequence(100)]))",
       }) {
    CompilationOptions options =
        with_main(std::string("text = std::format('{:20000}', '')\nresult = ") + expression);
    options.limits.memory_mib = 4;
    const Compiled compiled(options);
    ASSERT_EQ(compiled.result(), "error: the model needs more than 4 MiB") << expression;
    EXPECT_EQ(compiled.sources().position(compiled.diagnostics().all()[0].span.begin).line, 2);
  }
}

TEST(StdPlugins, RefuseJsonThatIsNestedTooDeep) {
  EXPECT_EQ(Compiled(with_main("std::json_loads(std::format('{:[<100000}', ''))")).result(),
            "error: the JSON is nested more than 1000 deep");
}

// The ranks arrive one at a time, long after the call is first tried.
TEST(StdPlugins, WaitOnceForAllThatIsMissing) {
  for (const std::string plugin : {"select", "key_sort"}) {
    std::string text = "entity Node:\n int rank\nend\nimplement Node using std::none\n";
    std::string nodes = "n0";
    text += "n0 = Node()\nn0.rank = std::count(n0.requires)\n";
    for (int number = 1; number < 200; ++number) {
      const std::string name = "n" + std::to_string(number);
      text.append(name).append(" = Node()\n");
      text.append(name).append(".rank = n").append(std::to_string(number - 1)).append(".rank\n");
      nodes.append(", ").append(name);
    }
    text.append("result = std::count(std::").append(plugin).append("([" + nodes + "], 'rank'))");
    const Compiled compiled(with_main(text));
    EXPECT_EQ(compiled.result(), "200");
    EXPECT_EQ(compiled.stats().plugin_calls, 4) << "two counts, and two tries of " << plugin;
  }
}

TEST(StdPlugins, WarnOnceForEachDeprecatedCall) {
  const Compiled compiled(with_main("for x in [true, false]: std::invert(x) end"));
  ASSERT_EQ(compiled.diagnostics().all().size(), 1);
  EXPECT_EQ(compiled.diagnostics().all()[0].message,
            "`std::invert` is deprecated in favour of `not`");
  EXPECT_EQ(compiled.diagnostics().all()[0].repeats, 0);
}

}  // namespace
}  // namespace floe
