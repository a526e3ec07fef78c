#include "compiler/types/uses.h"

#include <gtest/gtest.h>

#include <cctype>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "tests/compiler/check/checked_model.h"

namespace floe {
namespace {

// `@` and a letter go before a name. All names with one letter, and no others, mean the same. The
// capital marks the definition.
const Texts kMarked = {{"net", R"(
typedef @Tvlan as int matching self > 0
entity @PPort:
    string @Nname
    @tvlan @Vid = 1
end
entity @SSwitch:
    string @Mname
end
@sSwitch.@Rports [0:] -- @pPort.@Wswitch [1]
index @pPort(@wswitch, @nname)
@Gmtu = 1500
implementation @Iup for @pPort:
    @Lmtu = @vid
    std::print(f"{self.@nname:>5} {@lmtu} {@wswitch.@mname}")
end
)"},
                       {"__config__", R"(
import net
entity Trunk extends net::@pPort:
end
implement Trunk using net::@iup when @nname != "a"
for @Fport in @ccore.@rports:
    @fport.@vid = net::@gmtu
    std::print("{{ @fport.@nname }}")
end
@Ccore = net::@sSwitch(@mname="core", @rports=[@pPort(@nname="a")])
x = [@eport.@vid for @Eport in std::key_sort(@ccore.@rports, "id") if (@eport.@vid) > 1]
y = @ccore.@rports[@nname="a"]
z = net::@pPort[@wswitch=@ccore, @nname="a"]
)"}};

struct Mark {
  std::string space;
  uint32_t index;
  char letter;
};

std::vector<Mark> take_marks(Texts& texts) {
  std::vector<Mark> marks;
  for (auto& [space, text] : texts) {
    for (size_t at = text.find('@'); at != std::string::npos; at = text.find('@', at)) {
      marks.push_back({space, static_cast<uint32_t>(at), text[at + 1]});
      text.erase(at, 2);
    }
  }
  return marks;
}

TEST(Uses, ANameLeadsToItsDefinitionAndToAllItsUses) {
  Texts texts = kMarked;
  const std::vector<Mark> marks = take_marks(texts);
  CheckedModel model(texts);
  Uses uses(*model.types);
  const auto offset_of = [&](const Mark& mark) {
    return model.space(mark.space).unit.file->source->base + mark.index;
  };
  std::map<int, std::set<uint32_t>> offsets;
  for (const Mark& mark : marks) offsets[std::tolower(mark.letter)].insert(offset_of(mark));

  for (const Mark& mark : marks) {
    SCOPED_TRACE(texts[mark.space].substr(mark.index, 30));
    const Use* use = uses.at(model.space(mark.space), offset_of(mark) + 1);
    ASSERT_NE(use, nullptr);
    EXPECT_EQ(use->role == Use::Role::kDefinition, std::isupper(mark.letter) != 0);
    std::set<uint32_t> found;
    for (const Use& other :
         uses.of(use->declaration, model.compilation.sources().text(use->span))) {
      EXPECT_TRUE(found.insert(other.span.begin).second);
    }
    EXPECT_EQ(found, offsets[std::tolower(mark.letter)]);
  }
}

TEST(Uses, APluginAndItsKeywordsLeadToItsSignature) {
  CheckedModel model(Texts{{"__config__", "x = std::sequence(1, start=2)"}});
  Uses uses(*model.types);
  const std::span<const Use> all = uses.in(model.space());
  ASSERT_EQ(all.size(), 4);
  EXPECT_EQ(std::get<const Namespace*>(all[1].declaration)->name(), "std");
  EXPECT_EQ(std::get<const PluginSignature*>(all[2].declaration)->positional.size(), 2);
  EXPECT_EQ(std::get<const PluginSignature::Parameter*>(all[3].declaration)->name, "start");
}

TEST(Uses, BrokenCodeKeepsTheTypeBeforeItsDot) {
  const std::string text = "std::print(std::linux.family.";
  CheckedModel model(Texts{{"__config__", text}});
  Uses uses(*model.types);
  const TypedNode* dot =
      uses.node_at(model.space(), model.space().unit.file->source->base + text.size());
  ASSERT_NE(dot, nullptr);
  ASSERT_EQ(dot->op, Op::kAttribute);
  EXPECT_EQ(dot->operand(0).type.name(), "std::OS");
}

}  // namespace
}  // namespace floe
