#include "compiler/api/compiler.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <sstream>
#include <string>
#include <thread>
#include <utility>
#include <vector>

namespace floe::compiler {
namespace {

constexpr const char* kHosts = R"(
typedef label as string matching /[a-z]+/
entity Host:
    label name
    int size
end
entity Server extends Host:
end
entity File:
    int bytes
end
Host.files [0:] -- File.host [0:1]
index Host(name)
implement Host using std::none
implement Server using std::none
implement File using std::none
)";

Request request_for(std::string model) {
  Request request;
  request.sources = {{"__config__", std::move(model)}, {"own", "answer = 42"}};
  return request;
}

// Throws the diagnostics if there is no model.
Model model_of(const Request& request) {
  const Result result = compile(request);
  if (!result.model) {
    throw Error(result.diagnostics.back().rendered);
  }
  return *result.model;
}

// Adds `own::total(host)`: the bytes of its files.
Request with_total(const std::string& statements, int& tries) {
  Request request = request_for(std::string("import own") + kHosts + statements);
  const auto total = [&tries](Call& call) -> std::optional<Value> {
    ++tries;
    const std::optional<Value> files = call.read(call.argument("host"), "files");
    if (!files) {
      return std::nullopt;
    }
    int64_t sum = 0;
    for (const Value file : files->as_list()) {
      sum += call.read(file, "bytes").value_or(call.integer(0)).as_integer();
    }
    return call.integer(sum);
  };
  request.plugins["own::total"] = {{"host"}, total};
  return request;
}

TEST(Compile, ShowsValuesOfEveryKind) {
  const Model model = model_of(request_for(R"(
import own
all = {"null": null, "bool": true, "float": 1.5, "text": r"é", "list": [1, 2]}
least = 0 - 2 ** 63
huge = 2 ** 63
unknown = std::get_env("FLOE_TEST_UNSET")
)"));
  const std::map<std::string_view, Value> all = model.variable("all").as_dict();
  EXPECT_EQ(all.at("null"), Value());
  EXPECT_TRUE(all.at("bool").as_bool());
  EXPECT_EQ(all.at("float").as_float(), 1.5);
  EXPECT_EQ(all.at("text").as_string(), "é");
  EXPECT_EQ(all.at("list").as_list().at(1).as_integer(), 2);
  EXPECT_EQ(model.variable("least").as_integer(), std::numeric_limits<int64_t>::min());
  EXPECT_THROW((void)model.variable("huge").as_integer(), Error);
  EXPECT_EQ(model.variable("huge").str(), "9223372036854775808");
  EXPECT_EQ(model.variable("unknown").kind(), Value::Kind::kUnknown);
  EXPECT_EQ(model.variable("own::answer").as_integer(), 42);
  EXPECT_THROW((void)all.at("text").as_integer(), Error);
  EXPECT_THROW((void)model.variable("answer"), Error);
}

TEST(Compile, ShowsInstancesAndRelations) {
  const Model model = model_of(request_for(std::string(kHosts) + R"(
web = Server(name="web", size=1)
owned = File(host=web, bytes=3)
loose = File(bytes=4)
)"));
  const Value web = model.variable("web");
  EXPECT_EQ(web.entity(), "__config__::Server");
  EXPECT_EQ(model.instances().size(), model.instances("std::OS").size() + 3);
  EXPECT_EQ(model.instances("__config__::Host"), std::vector{web});
  EXPECT_EQ(model.attribute(web, "name").as_string(), "web");
  EXPECT_EQ(model.members(web, "files"), std::vector{model.variable("owned")});
  EXPECT_EQ(model.attribute(model.variable("owned"), "host"), web);
  EXPECT_EQ(model.attribute(model.variable("loose"), "host").kind(), Value::Kind::kNull);
  EXPECT_THROW((void)model.attribute(web, "files"), Error);
  EXPECT_THROW((void)model.attribute(web, "colour"), Error);
  EXPECT_THROW((void)model.members(web, "name"), Error);
  EXPECT_THROW((void)model.instances("Host"), Error);
}

TEST(Compile, GivesLocatedDiagnosticsInPlaceOfAModel) {
  const Result result = compile(request_for("x = 1\ny = nothing\n"));
  EXPECT_FALSE(result.model);
  ASSERT_EQ(result.diagnostics.size(), 1);
  const Diagnostic& error = result.diagnostics.front();
  EXPECT_TRUE(error.is_error);
  EXPECT_EQ(std::pair(error.line, error.column), std::pair(2U, 5U));
  EXPECT_NE(error.rendered.find(error.file + ":2:5"), std::string::npos);
}

TEST(Compile, ReadsAProjectFolder) {
  Request request;
  request.project = "examples/campus";
  EXPECT_EQ(model_of(request).instances("__config__::AccessSwitch").size(), 3);
}

TEST(Compile, TakesAnEnvironmentAndLimits) {
  Request request = request_for("std::print(std::environment())\nx = 2 ** 200");
  request.environment = "prod";
  EXPECT_EQ(compile(request).output, "prod\n");
  request.limits.max_integer_bits = 100;
  EXPECT_FALSE(compile(request).model);
}

TEST(Plugin, RunsAgainOnceForAllThatItMissed) {
  int tries = 0;
  const Model model = model_of(with_total(R"(
web = Host(name="web", size=0)
other = Host(name="other", size=0)
total = own::total(host=web)
for n in std::sequence(50):
    file = File(host=web)
    file.bytes = std::count(other.files) + 2
end
)",
                                          tries));
  EXPECT_EQ(model.variable("total").as_integer(), 100);
  EXPECT_GE(tries, 2);
  EXPECT_LE(tries, 3);
}

TEST(Plugin, MakesValuesAndReplacesOneOfStd) {
  Request request = request_for("x = std::count()");
  request.plugins["std::count"].function = [](Call& call) {
    return call.dict(
        {{"a", call.list({call.boolean(true), call.real(0.5), call.string("s"), {}})}});
  };
  EXPECT_EQ(model_of(request).variable("x").str(), "{'a': [True, 0.5, 's', null]}");
}

TEST(Plugin, DoesNotRunOnAnUnknown) {
  int tries = 0;
  const Model model =
      model_of(with_total("x = own::total(std::get_env('FLOE_TEST_UNSET'))", tries));
  EXPECT_EQ(model.variable("x").kind(), Value::Kind::kUnknown);
  EXPECT_EQ(tries, 0);
}

TEST(Plugin, AWrongCallIsADiagnostic) {
  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "`host` is missing"},
           {"1, 2", "too many arguments"},
           {"1, host=2", "`host` is given twice"},
           {"guest=1", "no parameter `guest`"},
           {"1", "expected an instance, but got an int"},
           {"File(bytes=1)", "has no attribute `files`"}}) {
    int tries = 0;
    const Result result = compile(with_total("x = own::total(" + arguments + ")", tries));
    ASSERT_EQ(result.diagnostics.size(), 1) << arguments;
    EXPECT_NE(result.diagnostics[0].message.find(cause), std::string::npos)
        << result.diagnostics[0].rendered;
    EXPECT_EQ(result.diagnostics[0].line, 17);
  }
}

TEST(Plugin, MayRefuseWhileAValueIsMissing) {
  Request request = request_for(std::string("import own") + kHosts + R"(
web = Host(name="web")
size = own::size(web)
web.size = std::count(web.files) + 5
)");
  request.plugins["own::size"] = {{"host"}, [](Call& call) {
                                    const Value size =
                                        call.read(call.argument("host"), "size").value_or(Value());
                                    return call.integer(size.as_integer());
                                  }};
  EXPECT_EQ(model_of(request).variable("size").as_integer(), 5);
}

TEST(Plugin, NeverRunsInsideAnother) {
  Request request = request_for(std::string("import own") + kHosts + R"(
hosts = [Host(name=f"h{i}", size=i) for i in std::sequence(20)]
total = own::walk(hosts)
counts = [own::look(std::count(host.files)) for host in hosts]
)");
  bool is_walking = false;
  int looks_while_walking = 0;
  const auto walk = [&](Call& call) -> std::optional<Value> {
    is_walking = true;
    const bool has_all = std::ranges::all_of(call.argument("hosts").as_list(), [&](Value host) {
      return call.read(host, "files").has_value();
    });
    is_walking = false;
    return has_all ? std::optional(call.boolean(true)) : std::nullopt;
  };
  const auto look = [&](Call& call) {
    looks_while_walking += is_walking ? 1 : 0;
    return call.argument("count");
  };
  request.plugins = {{"own::walk", {{"hosts"}, walk}}, {"own::look", {{"count"}, look}}};
  EXPECT_EQ(model_of(request).variable("counts").as_list().size(), 20);
  EXPECT_EQ(looks_while_walking, 0);
}

TEST(Plugin, MayMakeOnlyUtf8) {
  Request request = request_for("import own\nx = own::latin()");
  request.plugins["own::latin"].function = [](Call& call) { return call.string("caf\xe9"); };
  EXPECT_NE(compile(request).diagnostics.at(0).message.find("not UTF-8"), std::string::npos);
}

TEST(Plugin, MustReturnSomethingUnlessItWaits) {
  Request request = request_for("import own\nx = own::idle()");
  request.plugins["own::idle"].function = [](Call&) { return std::nullopt; };
  EXPECT_FALSE(compile(request).model);
}

TEST(Plugin, OtherExceptionsPassThrough) {
  Request request = request_for("import own\nx = own::fail()");
  request.plugins["own::fail"].function = [](Call&) -> Value { throw std::domain_error("mine"); };
  EXPECT_THROW(compile(request), std::domain_error);
}

// A model with a plugin, a project on disk, one that restarts, and one that fails.
std::string compile_several(int size) {
  int tries = 0;
  std::vector<Request> requests(3);
  requests[0].project = "examples/campus";
  requests[1].project = "examples/org-chart";
  requests[2] = request_for("x = 1\nx = 2");
  requests.push_back(
      with_total("web = Host(name='web')\nweb.size = own::total(web)\n"
                 "for n in std::sequence(" +
                     std::to_string(size) +
                     "):\n"
                     "File(host=web, bytes=n)\nend\n",
                 tries));
  std::ostringstream all;
  for (const Request& request : requests) {
    const Result result = compile(request);
    all << result.output;
    if (result.model) {
      result.model->dump(all);
    } else {
      all << result.diagnostics.front().rendered;
    }
  }
  return all.str();
}

TEST(Compile, IsIndependentOfOtherThreads) {
  std::vector<std::string> results(8);
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (std::string& result : results) {
      threads.emplace_back([&result, size = 200 + static_cast<int>(threads.size())] {
        result = compile_several(size);
      });
    }
  }
  for (size_t index = 0; index < results.size(); ++index) {
    EXPECT_EQ(results[index], compile_several(200 + static_cast<int>(index)));
  }
  EXPECT_NE(results[0].find(R"("size":19900)"), std::string::npos);
}

}  // namespace
}  // namespace floe::compiler
