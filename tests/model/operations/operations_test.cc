// Each expected value is Python's.

#include <gtest/gtest.h>

#include <compare>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "model/limits.h"
#include "model/operations/arithmetic.h"
#include "model/operations/cast.h"
#include "model/operations/equality.h"
#include "model/operations/format_spec.h"
#include "model/operations/regex.h"
#include "model/operations/text.h"
#include "model/operations/unicode.h"
#include "model/value_arena.h"

namespace floe {
namespace {

using enum Arithmetic;
using Base = Type::Base;

std::string repr(Value value) {
  std::string text;
  append_repr(text, value);
  return text;
}

std::string outcome(const absl::StatusOr<Value>& result) {
  return result.ok() ? repr(*result) : std::string(result.status().message());
}

class Operations : public testing::Test {
 protected:
  // A number, a boolean, or a string in single quotes.
  Value literal(std::string_view text) {
    if (text.starts_with('\'')) {
      return values.string(text.substr(1, text.size() - 2));
    }
    if (text == "true" || text == "false") {
      return Value::boolean(text == "true");
    }
    const absl::StatusOr<Value> integer = parse_integer(text, values);
    return integer.ok() ? *integer : values.real(parse_float(text).value());
  }

  Value list(std::initializer_list<Value> items) { return values.list(items); }

  Value dict(std::string_view first, std::string_view second) {
    return values.dict(
        {{{values.string(first), Value::null()}, {values.string(second), Value::null()}}});
  }

  Value power(int64_t base, int64_t exponent) {
    return compute(kPower, Value::integer(base), Value::integer(exponent), values).value();
  }

  ValueArena values{{}};
};

TEST_F(Operations, Arithmetic) {
  struct Case {
    const char* left;
    Arithmetic op;
    const char* right;
    const char* expected;
  };
  for (const auto& [left, op, right, expected] : std::initializer_list<Case>{
           {"true", kAdd, "true", "2"},
           {"36028797018963967", kAdd, "1", "36028797018963968"},
           {"18446744073709551616", kSubtract, "18446744073709551617", "-1"},
           {"4294967296", kMultiply, "-4294967296", "-18446744073709551616"},
           {"0.1", kAdd, "0.2", "0.30000000000000004"},
           {"1e308", kMultiply, "10", "inf"},
           {"6", kDivide, "3", "2.0"},
           {"0", kDivide, "-18446744073709551616", "-0.0"},
           {"9007199254740993", kDivide, "3", "3002399751580331.0"},
           {"-7", kModulo, "3", "2"},
           {"7", kModulo, "-3", "-2"},
           {"-1", kModulo, "18446744073709551616", "18446744073709551615"},
           {"6.0", kModulo, "-3", "-0.0"},
           {"-7.5", kModulo, "2", "0.5"},
           {"0", kPower, "0", "1"},
           {"-2", kPower, "63", "-9223372036854775808"},
           {"3", kPower, "50", "717897987691852588770249"},
           {"-1", kPower, "18446744073709551617", "-1"},
           {"2", kPower, "-2", "0.25"},
           {"'a'", kAdd, "'b'", "'ab'"},
           {"1", kDivide, "0", "division by zero"},
           {"1", kModulo, "0", "modulo by zero"},
           {"1.5", kModulo, "-0.0", "modulo by zero"},
           {"0", kPower, "-1", "zero has no negative power"},
           {"10.0", kPower, "400", "the result is too large for a float"},
           {"-8", kPower, "0.5", "a fractional power of a negative number is not a real number"},
           {"'a'", kMultiply, "2", "`*` needs two numbers, not a string and an int"},
       }) {
    EXPECT_EQ(outcome(compute(op, literal(left), literal(right), values)), expected)
        << left << " and " << right;
  }
  EXPECT_EQ(outcome(compute(kDivide, power(10, 400), power(10, 399), values)), "10.0");
  EXPECT_EQ(outcome(compute(kDivide, literal("1"), power(2, 1074), values)), "5e-324");
  EXPECT_FALSE(compute(kAdd, power(10, 400), literal("1.0"), values).ok());
}

TEST_F(Operations, AnIntegerStopsAtItsLimit) {
  const auto limit = static_cast<int64_t>(values.limits().integer_bits);
  const Value largest = power(2, limit - 1);
  EXPECT_THROW(power(2, limit), LimitExceeded);
  EXPECT_THROW(power(9, 387'420'489), LimitExceeded);
  EXPECT_THROW(compute(kAdd, largest, largest, values).IgnoreError(), LimitExceeded);
  EXPECT_THROW(compute(kMultiply, largest, largest, values).IgnoreError(), LimitExceeded);
}

TEST_F(Operations, NumbersCompareExactly) {
  const auto order = [&](const char* left, const char* right) {
    return compare_numbers(literal(left), literal(right));
  };
  EXPECT_TRUE(std::is_gt(order("9007199254740993", "9007199254740992.0")));
  EXPECT_TRUE(std::is_eq(order("18446744073709551616", "18446744073709551616.0")));
  EXPECT_TRUE(std::is_lt(order("-18446744073709551617", "-18446744073709551616")));
  EXPECT_TRUE(std::is_lt(order("18446744073709551616", "inf")));
  EXPECT_TRUE(order("18446744073709551616", "nan") == std::partial_ordering::unordered);
}

TEST_F(Operations, AnIndexTellsApartMoreThanEqualityDoes) {
  struct Case {
    Value left;
    Value right;
    bool is_equal;
    bool is_same_key;
  };
  const Value nan = literal("nan");
  for (const auto& [left, right, is_equal, is_same_key] : std::initializer_list<Case>{
           {literal("1"), literal("true"), true, false},
           {literal("1"), literal("1.0"), true, false},
           {literal("0.0"), literal("-0.0"), true, false},
           {literal("1"), literal("'1'"), false, false},
           {literal("'a'"), literal("'a'"), true, true},
           {power(2, 70), power(4, 35), true, true},
           {nan, literal("nan"), false, true},
           {list({nan}), list({nan}), true, true},
           {list({literal("1")}), list({literal("1.0")}), true, false},
           {dict("a", "b"), dict("a", "b"), true, true},
           {dict("a", "b"), dict("b", "a"), true, false},
           {dict("a", "b"), dict("a", "c"), false, false},
       }) {
    SCOPED_TRACE(repr(left) + " and " + repr(right));
    EXPECT_EQ(equal(left, right), is_equal);
    EXPECT_EQ(same_key(left, right), is_same_key);
    EXPECT_EQ(stable_hash(left) == stable_hash(right), is_same_key);
  }
}

TEST_F(Operations, Casts) {
  struct Case {
    Base target;
    const char* value;
    const char* expected;
  };
  for (const auto& [target, value, expected] : std::initializer_list<Case>{
           {Base::kInt, "' -1_000 '", "-1000"},
           {Base::kInt, "'١٢'", "12"},
           {Base::kInt, "'0123456789012345678901'", "123456789012345678901"},
           {Base::kInt, "-2.9", "-2"},
           {Base::kInt, "1e22", "10000000000000000000000"},
           {Base::kInt, "'1.0'", R"("1.0" is not an integer)"},
           {Base::kInt, "'1__0'", R"("1__0" is not an integer)"},
           {Base::kInt, "nan", "cannot convert nan to an int"},
           {Base::kFloat, "'-Infinity'", "-inf"},
           {Base::kFloat, "'1_0.5e1'", "105.0"},
           {Base::kFloat, "'0x10'", R"("0x10" is not a number)"},
           {Base::kNumber, "true", "1"},
           {Base::kNumber, "'1'", "1.0"},
           {Base::kBool, "'false'", "True"},
           {Base::kBool, "-0.0", "False"},
           {Base::kString, "true", "'true'"},
           {Base::kString, "1e15", "'1000000000000000.0'"},
           {Base::kString, "1e16", "'1e+16'"},
           {Base::kString, "0.0001", "'0.0001'"},
           {Base::kString, "0.00012345678901234567", "'0.00012345678901234567'"},
           {Base::kString, "-2.2250738585072014e-308", "'-2.2250738585072014e-308'"},
       }) {
    EXPECT_EQ(outcome(cast(target, literal(value), values)), expected) << value;
  }
}

TEST_F(Operations, TextHoldsNoMoreDigitsThanInPython) {
  EXPECT_EQ(cast(Base::kString, power(10, 4299), values).value().as_string().size(), 4300);
  EXPECT_FALSE(cast(Base::kString, power(10, 4300), values).ok());
  EXPECT_FALSE(cast(Base::kString, list({power(10, 4300)}), values).ok());
  EXPECT_FALSE(parse_integer(std::string(4301, '1'), values).ok());
}

TEST(Text, OfASmallListOfLargeItemsIsRefusedBeforeItIsMade) {
  ValueArena values({.memory_mib = 4});
  const Value large = parse_integer(std::string(4000, '9'), values).value();
  EXPECT_TRUE(pay_for_text(values.list(std::vector(10, large)), values).ok());
  const Value many = values.list(std::vector(400, large));
  EXPECT_THROW(pay_for_text(many, values).IgnoreError(), LimitExceeded);
}

TEST_F(Operations, ReprQuotesAndEscapes) {
  EXPECT_EQ(repr(list({values.string("it's"), values.string("'\""), dict("a", "b")})),
            R"(["it's", '\'"', {'a': null, 'b': null}])");
  EXPECT_EQ(repr(values.string("\t\x7f\u00e9\u00a0\u2028\U000e0001")),
            R"('\t\x7fé\xa0\u2028\U000e0001')");
}

TEST_F(Operations, ADescriptionIsShort) {
  EXPECT_EQ(describe(values.string(std::string(99, 'a'))), '"' + std::string(60, 'a') + "...\"");
  EXPECT_EQ(describe(power(2, 999)), "<an int of 1000 bits>");
  EXPECT_LT(describe(values.list(std::vector(1000, Value::null()))).size(), 120);
}

TEST_F(Operations, FormatSpecs) {
  struct Case {
    const char* value;
    const char* spec;
    const char* expected;  // Null if it is refused.
  };
  for (const auto& [value, spec, expected] : std::initializer_list<Case>{
           {"7", "03d", "007"},
           {"-7", "04", "-007"},
           {"255", "#06X", "0X00FF"},
           {"255", "#_b", "0b1111_1111"},
           {"1234", "08,", "0,001,234"},
           {"1234", "07,", "001,234"},
           {"-5", "*=+5", "-***5"},
           {"18446744073709551616", ",", "18,446,744,073,709,551,616"},
           {"233", "^3c", " é "},
           {"3", ".1f", "3.0"},
           {"true", "", "True"},
           {"true", "2", " 1"},
           {"2.5", ".0f", "2"},
           {"-0.001", "z.1f", "0.0"},
           {"1234.5", ",.2f", "1,234.50"},
           {"0.125", ".1%", "12.5%"},
           {"1234.5", ".2E", "1.23E+03"},
           {"100.0", ".3", "1e+02"},
           {"100.0", "#.3g", "100."},
           {"-inf", "07,F", "-000INF"},
           {"'névé'", "·^5.2", "·né··"},
           {"'a'", "03", "a00"},
           {"'a'", "٣", "a  "},
           {"'a'", "d", nullptr},
           {"'a'", "=3", nullptr},
           {"1", ".2", nullptr},
           {"1", ",x", nullptr},
           {"1.5", "d", nullptr},
           {"1114112", "c", nullptr},
           {"1", "99999999999999999999999", nullptr},
           {"1.5", ".999999999f", nullptr},
       }) {
    SCOPED_TRACE(std::string(value) + " as " + spec);
    std::string text;
    EXPECT_EQ(format_value(text, literal(value), spec).ok(), expected != nullptr);
    EXPECT_EQ(text, expected == nullptr ? "" : expected);
  }
}

TEST_F(Operations, AWholeFloatIsInterpolatedAsAnInteger) {
  std::string text;
  EXPECT_TRUE(append_interpolated(text, literal("3.0"), '\0', "02d").ok());
  EXPECT_TRUE(append_interpolated(text, literal("'é'"), 'a', ">7").ok());
  EXPECT_EQ(text, R"(03 '\xe9')");
  EXPECT_FALSE(append_interpolated(text, literal("inf"), '\0', "").ok());
}

TEST(Unicode, CaseFollowsTheFullMappings) {
  EXPECT_EQ(to_upper("straße"), "STRASSE");
  EXPECT_EQ(to_lower("ΣΑΣ"), "σας");
  EXPECT_EQ(capitalize("ǆΑΣ"), "ǅας");
  EXPECT_EQ(strip("\u00a0 a b\x1c"), "a b");
}

constexpr uint32_t kRegexSteps = 100'000;

// Most are patterns that PCRE2 would read in another way.
TEST_F(Operations, ARegexMatchesAsInPython) {
  struct Case {
    const char* pattern;
    const char* matching;
    const char* other;
  };
  for (const auto& [pattern, matching, other] : std::initializer_list<Case>{
           {"b", "ba", "ab"},
           {"a$", "a\n", "a\r"},
           {R"(a\Z)", "a", "a\n"},
           {"a{,2}$", "aa", "a{,2}"},
           {"a{}", "a{}", "a"},
           {"[[:alpha:]]", "a]", "b"},
           {R"(\v)", "\v", "\n"},
           {R"(\s)", "\x1c", "\u180e"},
           {R"(\w\d)", "é٣", "é²"},
           {R"((?a)\w\b)", "aé", "é"},
           {R"(\B)", " ", ""},
           {R"(\u00e9\N{SPACE}\101)", "é A", "é a"},
           {"(?P<n>[ab])(?P=n)", "aa", "ab"},
           {"(a)?(?(1)b|c)", "ab", "ac"},
           {"(?ix) a [ ] # b", "A ", "Ab"},
           {"(?m)a\n^", "a\n", "a"},
       }) {
    SCOPED_TRACE(pattern);
    const auto regex = Regex::compile(pattern, kRegexSteps);
    ASSERT_TRUE(regex.ok()) << regex.status();
    for (int round = 0; round < 150; ++round) {  // Enough to be compiled to machine code.
      ASSERT_TRUE((*regex)->matches(matching, values));
      ASSERT_FALSE((*regex)->matches(other, values));
    }
  }
}

TEST(Regex, RefusesWhatPythonRefuses) {
  for (const char* pattern :
       {"(", ")", "[a", "*", "a**", "^*", "[b-a]", R"([\d-a])", R"(\p{L})", R"(\h)", R"(\1)",
        R"((a\1))", "(?<n>a)", "a(?i)", "(?R)", "(*ACCEPT)", "(?<=a*)", "a{2,1}", "\\"}) {
    EXPECT_FALSE(Regex::compile(pattern, kRegexSteps).ok()) << pattern;
  }
}

TEST_F(Operations, ARegexStopsBacktrackingAtItsLimit) {
  const auto regex = Regex::compile("(a+)+$", kRegexSteps).value();
  const std::string hopeless = std::string(40, 'a') + "b";
  EXPECT_THROW((void)regex->matches(hopeless, values), LimitExceeded);
  for (int round = 0; round < 300; ++round) {
    ASSERT_TRUE(regex->matches("aaa", values));
  }
  EXPECT_THROW((void)regex->matches(hopeless, values), LimitExceeded);  // As machine code too.
}

TEST(Regex, ManyHeavyMatchesAddUpToTheStepLimit) {
  ValueArena values({.steps = 100'000});
  const auto regex = Regex::compile("(a+)+$", kRegexSteps).value();
  const auto match_often = [&](const std::string& text) {
    for (int round = 0; round < 1000; ++round) {
      ASSERT_FALSE(regex->matches(text, values));
    }
  };
  EXPECT_NO_THROW(match_often("aaab"));
  EXPECT_THROW(match_often(std::string(13, 'a') + "b"), LimitExceeded);
}

}  // namespace
}  // namespace floe
