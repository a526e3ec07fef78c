#include "model/secrets.h"

#include <gtest/gtest.h>

#include <array>
#include <random>
#include <string>
#include <vector>

#include "model/value_arena.h"

namespace floe {
namespace {

std::string masked(const std::vector<std::string>& known, const std::string& text) {
  Secrets secrets;
  for (const std::string& secret : known) {
    secrets.add(secret);
  }
  return secrets.mask(text);
}

TEST(Secrets, NamesThatSaySo) {
  for (const char* name : {"password", "db_password", "ROOT_PASSWD", "apiToken", "tokens",
                           "private-key", "sshPrivateKey", "client_secret", "secretkey"}) {
    EXPECT_TRUE(is_secret_name(name)) << name;
  }
  for (const char* name : {"", "name", "key", "public_key", "private", "secretary", "tokenizer"}) {
    EXPECT_FALSE(is_secret_name(name)) << name;
  }
}

TEST(Secrets, AreMaskedInsideLongerText) {
  EXPECT_EQ(masked({"plum-71"}, "pg://shop:plum-71@db"), "pg://shop:<secret>@db");
  EXPECT_EQ(masked({"abcdef", "defghi"}, "(abcdefghi)"), "(<secret>)");
  EXPECT_EQ(masked({"plum-71", "", " "}, "plum-7 ' '"), "plum-7 ' '");
}

TEST(Secrets, AShortOneIsMaskedOnlyWhereItStandsAlone) {
  EXPECT_EQ(masked({"a"}, "a value \"a\" or 'a'"), "a value \"<secret>\" or '<secret>'");
  EXPECT_EQ(masked({"a"}, "a"), "<secret>");
}

TEST(Secrets, AreMaskedHoweverTheyAreQuoted) {
  for (const char* text : {"é\"'\\𝄞", R"(é\"'\\𝄞)", R"(é"\'\\𝄞)", R"(\u00e9\"'\\\ud834\udd1e)"}) {
    EXPECT_EQ(masked({"é\"'\\𝄞"}, text), "<secret>") << text;
  }
}

TEST(Secrets, PartsOfALongOneAreMasked) {
  const std::string line = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj";
  EXPECT_EQ(masked({line + line}, line.substr(0, 60) + "..."), "<secret>...");
  EXPECT_EQ(masked({"plum-otter-71"}, "pg://shop:plum-ot..."), "pg://shop:<secret>...");
  EXPECT_EQ(masked({"first line\n  second line\n"}, "+ second line"), "+ <secret>");
}

TEST(Secrets, WhatIsAssignedToASecretNameIsMasked) {
  EXPECT_EQ(masked({}, R"(Db(name="a", password="b\"c"))"), R"(Db(name="a", password="<secret>"))");
  EXPECT_EQ(masked({}, "{'api-token': 'x'}"), "{'api-token': '<secret>'}");
  EXPECT_EQ(masked({}, "secret = \"\"\"a\nb\"\"\" c"), "secret = \"\"\"<secret>\"\"\" c");
  EXPECT_EQ(masked({}, "token = r'open\nnext"), "token = r'<secret>\nnext");
  for (const char* text : {R"(std::password("db"))", R"(token="")", R"(token="{{a}}")",
                           R"(def f(password: "string"))"}) {
    EXPECT_EQ(masked({}, text), text);
  }
}

TEST(Secrets, MaskingTwiceChangesNothing) {
  EXPECT_EQ(masked({"secret"}, "<secret> secret token='<secret>'"),
            "<secret> <secret> token='<secret>'");
}

TEST(Secrets, ComeFromKeysAtAnyDepthOfAValueThatSharesMuch) {
  ValueArena values{Limits()};
  Value value = values.dict(std::to_array<Dict::Entry>({
      {values.string("user"), values.string("alice")},
      {values.string("tokens"),
       values.list(std::array{values.string("t-one"), Value::integer(271828)})},
  }));
  for (int depth = 0; depth < 50; ++depth) {
    value = values.list(std::array{value, value});
  }
  Secrets secrets;
  secrets.add_named("settings", value);
  EXPECT_EQ(secrets.mask("alice t-one 271828"), "alice <secret> <secret>");
}

TEST(Secrets, NoOccurrenceSurvives) {
  for (uint32_t seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    const auto word = [&](size_t size) {
      std::string text(size, 'x');
      for (char& letter : text) {
        letter = "xy"[random() % 2];
      }
      return text;
    };
    const std::vector known = {word(4 + (random() % 8)), word(4 + (random() % 100))};
    const std::string result = masked(known, word(50) + known[1] + word(50) + known[0]);
    for (const std::string& secret : known) {
      EXPECT_EQ(result.find(secret), std::string::npos) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace floe
