// Links, as the command line makes them.

#include "rigcast/v1/admin_service.pb.h"
#include "rigcast/v1/share_service.pb.h"
#include "rigcast/v1/watch_service.pb.h"
#include "tests/integration/server/web/web_server.h"

namespace rigcast::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Shares : public WebServer {
 protected:
  void start_guarded() { start({"--tokens", token_file, "--log-level=debug", other_rig}); }

  [[nodiscard]] Finished as(const std::string& token, std::vector<std::string> words) const {
    words.insert(words.end(), {"--token", token});
    return server->cli(std::move(words));
  }

  // The token in the link that `rigcast share WORDS...` prints.
  [[nodiscard]] std::string share(const std::string& token, std::vector<std::string> words) const {
    words.insert(words.begin(), "share");
    const Finished made = as(token, std::move(words));
    EXPECT_THAT(made.out, ::testing::MatchesRegex("http://" + web + "/\\?rig=.*#token=\\w+\n"));
    const std::size_t start = made.out.rfind('=') + 1;
    return made.out.substr(start, made.out.size() - start - 1);
  }

  [[nodiscard]] v1::ListSharesResponse listed(const std::string& token) const {
    v1::ListSharesRequest request;
    request.set_page_size(1);
    return server->connect({.token = token}).call_paged<v1::ListSharesResponse>(request);
  }

  static std::uint32_t open_watch(WebClient& socket) {
    v1::WatchRigRequest request;
    request.set_rig("arm");
    const std::uint32_t call = socket.begin("WatchService/WatchRig", request);
    socket.read<v1::WatchRigResponse>(call);
    return call;
  }

  const std::string desk = create_token({"desk", "--role=edit"});
  const std::string other_rig = files.write("crane.rig", kPlanarArm);
};

TEST_F(Shares, WithoutTokensTheLinkIsPlainAndSaysWhoCanReachIt) {
  start();
  server->load("a&b #ü", kPlanarArm);
  const Finished plain = server->cli({"share", "a&b #ü"});
  EXPECT_EQ(plain.out, "http://" + web + "/?rig=a%26b%20%23%C3%BC\n");
  EXPECT_THAT(plain.err, HasSubstr("anyone on its machine may view and edit every rig"));
  EXPECT_THAT(server->cli({"share", "absent"}).err, HasSubstr("no rig 'absent'"));

  start({"--web-url=https://example.org/rigs"});
  const Finished proxied = server->cli({"share", "arm"});
  EXPECT_EQ(proxied.out, "https://example.org/rigs/?rig=arm\n");
  EXPECT_THAT(proxied.err, HasSubstr("anyone who can reach"));

  server->restart({other_rig});
  EXPECT_THAT(server->cli({"share", "crane"}).err, HasSubstr("--web HOST:PORT"));
}

TEST_F(Shares, ALinkGivesItsRoleOnItsRigAlone) {
  start_guarded();
  const std::string viewer = share(desk, {"arm"});
  const std::string editor = share(desk, {"arm", "--edit", "--for", "desk"});
  EXPECT_EQ(as(viewer, {"get", "arm"}).status, 0);
  EXPECT_THAT(as(viewer, {"set", "arm", "elbow=1"}).err, HasSubstr("role 'edit'"));
  EXPECT_EQ(as(editor, {"set", "arm", "elbow=1"}).status, 0);
  EXPECT_THAT(as(desk, {"history", "arm"}).out, HasSubstr("desk (guest)"));
  EXPECT_THAT(as(editor, {"get", "crane"}).err, HasSubstr("limited"));
  for (const std::vector<std::string>& words :
       {std::vector<std::string>{"share", "arm"}, {"shares"}, {"unshare", "any"}}) {
    EXPECT_THAT(as(editor, words).err, HasSubstr("token of a share"));
  }
  EXPECT_THAT(server->process().err(), Not(HasSubstr(editor)));
  EXPECT_THAT(read_file(server->data_dir() / "shares"), Not(HasSubstr(editor)));
}

TEST_F(Shares, ForTheSameNameAreDifferentUsers) {
  start_guarded();
  for (const char* name : {"Ana (guest)", "Ana 2 (guest)", "Ana 3 (guest)"}) {
    const client::Client guest = server->connect({.token = share(desk, {"arm", "--for", "Ana"})});
    EXPECT_EQ(guest.call<v1::WhoAmIResponse>(v1::WhoAmIRequest()).name(), name);
  }
}

TEST_F(Shares, OutlastARestartButNotARevocation) {
  start_guarded();
  const std::string kept = share(desk, {"crane"});
  const std::string lost = share(desk, {"arm", "--for", "Ana"});
  server->restart();
  ASSERT_EQ(listed(desk).shares_size(), 2);
  const Finished table = as(desk, {"shares", "arm"});
  EXPECT_THAT(table.out, ::testing::ContainsRegex("arm +view +Ana \\(guest\\) +desk +never\n"));
  EXPECT_THAT(table.out, Not(HasSubstr("crane")));

  WebClient socket(web, {.token = lost});
  const auto watch = open_watch(socket);
  EXPECT_EQ(as(desk, {"unshare", table.out.substr(table.out.find('\n') + 1, 12)}).status, 0);
  EXPECT_EQ(socket.finish(watch).status.code(), grpc::CANCELLED);
  server->restart();
  EXPECT_THAT(as(lost, {"whoami"}).err, HasSubstr("revoked"));
  EXPECT_EQ(as(kept, {"get", "crane"}).status, 0);
}

TEST_F(Shares, EndWithTheTokenThatMadeThem) {
  start_guarded();
  const std::string guest = share(desk, {"arm"});
  WebClient socket(web, {.token = guest});
  const auto watch = open_watch(socket);
  run({program_path("rigcast-server"), "token", "revoke", "desk", "--tokens", token_file});
  EXPECT_EQ(socket.finish(watch).status.code(), grpc::CANCELLED);
  const std::string successor = create_token({"desk", "--role=edit"});
  EXPECT_THAT(as(guest, {"whoami"}).err, HasSubstr("revoked"));
  EXPECT_EQ(listed(successor).shares_size(), 0);
}

TEST_F(Shares, ExpireAndEndTheirStreams) {
  start_guarded();
  const std::string guest = share(desk, {"arm", "--expires", "3s"});
  WebClient socket(web, {.token = guest});
  v1::WatchRigRequest request;
  request.set_rig("arm");
  // On a very slow machine it has expired before the watch can open.
  EXPECT_THAT(socket.finish(socket.begin("WatchService/WatchRig", request)).status.code(),
              ::testing::AnyOf(grpc::CANCELLED, grpc::UNAUTHENTICATED));
  EXPECT_THAT(as(guest, {"whoami"}).err, HasSubstr("expired"));
  EXPECT_EQ(listed(desk).shares_size(), 0);
  EXPECT_THAT(as(desk, {"share", "arm", "--expires", "soon"}).err, HasSubstr("such as 90s"));
}

TEST_F(Shares, ALimitedTokenSharesNoMoreThanItHas) {
  const std::string lab = create_token({"lab", "--role=edit", "--rig=arm", "--expires=1h"});
  start_guarded();
  (void)share(desk, {"crane"});
  const std::string foreign_id = listed(desk).shares(0).id();
  (void)share(lab, {"arm", "--expires", "30d"});

  const v1::ListSharesResponse own = listed(lab);
  ASSERT_EQ(own.shares_size(), 1);
  const auto me = server->connect({.token = lab}).call<v1::WhoAmIResponse>(v1::WhoAmIRequest());
  EXPECT_THAT(me.rigs(), ::testing::ElementsAre("arm"));
  EXPECT_GT(me.expire_time().seconds(), 0);
  EXPECT_EQ(own.shares(0).expire_time().seconds(), me.expire_time().seconds());
  EXPECT_THAT(as(lab, {"share", "crane"}).err, HasSubstr("limited"));
  EXPECT_EQ(as(lab, {"unshare", foreign_id}).err, as(lab, {"unshare", "000000000000"}).err);
  EXPECT_EQ(listed(desk).shares_size(), 2);
}

}  // namespace
}  // namespace rigcast::test
