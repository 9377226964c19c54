// The page, assets, and whom the web port turns away.

#include "client/transfer.h"
#include "rigcast/v1/admin_service.pb.h"
#include "tests/integration/server/web/web_server.h"

namespace rigcast::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

Finished run_server_to_its_end(std::vector<std::string> flags) {
  const TempDir data;
  flags.insert(flags.begin(),
               {program_path("rigcast-server"), "--listen=127.0.0.1:0", "--data", data.path()});
  return run(flags);
}

TEST(ServerWithoutPage, SaysWhyItHasNoWebPort) {
  if (RIGCAST_HAS_PAGE != 0) GTEST_SKIP() << "the server was built with the page";
  EXPECT_THAT(run_server_to_its_end({"--web=127.0.0.1:0"}).err, HasSubstr("--no-web"));
}

TEST_F(WebServer, LogsItsAddressAndPrintsOnlyTheOther) {
  start();
  const Finished finished = server->stop();
  EXPECT_EQ(finished.status, 0);
  EXPECT_EQ(finished.out, "listening on " + server->address() + "\n");
  EXPECT_THAT(finished.err, HasSubstr("web=\"" + web + "\""));
}

TEST_F(WebServer, NamesAFlagThatItCannotUse) {
  start();
  const std::map<std::vector<std::string>, std::string> complaints = {
      {{"--web", web}, "another address with --web"},
      {{"--web=7412"}, "HOST:PORT"},
      {{"--web=127.0.0.1:0", "--web-host=https://a.example"}, "--web-host"},
      {{"--web=127.0.0.1:0", "--web-url=a.example/rigs"}, "--web-url"},
      {{"--web=127.0.0.1:0", "--web-url=https://a.example/?x"}, "--web-url"},
      {{"--web=127.0.0.1:0", "--web-embedder=https://a.example; script-src *"}, "--web-embedder"}};
  for (const auto& [flags, complaint] : complaints) {
    const Finished finished = run_server_to_its_end(flags);
    EXPECT_EQ(finished.status, 1);
    EXPECT_EQ(finished.out, "");
    EXPECT_THAT(finished.err, HasSubstr(complaint));
  }
}

TEST_F(WebServer, ServesThePageCompressedAndOnlyWhenItHasChanged) {
  start();
  HttpLink link(web);
  HttpReply page = link.request("/?rig=arm&bare=1");
  EXPECT_EQ(page.status, 200);
  EXPECT_THAT(page.headers["content-type"], HasSubstr("text/html"));
  EXPECT_THAT(page.body, HasSubstr("main.js"));

  HttpReply plain = link.request("/main.js", {{"Accept-Encoding", "br, gzip;q=0"}});
  HttpReply packed = link.request("/main.js", {{"Accept-Encoding", "br, gzip"}});
  EXPECT_FALSE(plain.headers.contains("content-encoding"));
  EXPECT_EQ(packed.headers["content-encoding"], "gzip");
  EXPECT_THAT(packed.headers["content-type"], HasSubstr("javascript"));
  EXPECT_LT(packed.body.size(), plain.body.size());
  EXPECT_TRUE(run({"gzip", "-dc", files.write("main.js.gz", packed.body)}).out == plain.body);

  EXPECT_EQ(plain.headers["cache-control"], "no-cache");
  EXPECT_EQ(link.request("/main.js", {{"If-None-Match", plain.headers["etag"]}}).status, 304);
  EXPECT_EQ(link.request("/main.js", {{"If-None-Match", page.headers["etag"]}}).status, 200);
  EXPECT_EQ(link.request("/", {}, "HEAD").headers["content-length"],
            std::to_string(page.body.size()));
  EXPECT_EQ(link.request("/../rigcast.db").status, 404);
  EXPECT_EQ(link.request("/", {}, "DELETE").status, 405);
}

TEST_F(WebServer, OnlyNamedSitesMayFrameAPageThatNeedsNoToken) {
  start({"--web-embedder", "https://wiki.example"});
  const std::string open = get("/").headers["content-security-policy"];
  EXPECT_THAT(open, HasSubstr("default-src 'none'; script-src 'self';"));
  EXPECT_THAT(open, ::testing::ContainsRegex(
                        "frame-ancestors 'self' http://localhost:\\* .* https://wiki.example$"));
  (void)create_token({"wall", "--role=view"});
  start({"--tokens", token_file});
  const std::string guarded = get("/").headers["content-security-policy"];
  EXPECT_THAT(guarded, HasSubstr("script-src 'self';"));
  EXPECT_THAT(guarded, Not(HasSubstr("frame-ancestors")));
}

TEST_F(WebServer, OpensSocketsOnlyForItsOwnPage) {
  start({"--web-host", "Proxy.example:8443", "--web-url", "https://public.example/rigs"});
  const auto status = [&](const std::string& host, const std::string& origin) {
    return HttpLink(web).upgrade({{"Host", host}, {"Origin", origin}}).status;
  };
  EXPECT_EQ(HttpLink(web).upgrade().status, 101);
  EXPECT_EQ(status(web, "http://" + web), 101);
  // Tunnels, then proxies that keep the Host and that replace it.
  EXPECT_EQ(status("localhost:9000", "http://localhost:9000"), 101);
  EXPECT_EQ(status("[::1]:9000", "http://[::1]:9000"), 101);
  EXPECT_EQ(status("public.example", "https://public.example"), 101);
  EXPECT_EQ(status(web, "https://public.example"), 101);
  EXPECT_EQ(status("proxy.example", "https://proxy.example:8443"), 101);

  EXPECT_EQ(status(web, "http://other.example"), 403);
  EXPECT_EQ(status(web, "null"), 403);
  EXPECT_EQ(status(web, "http://public.example"), 403);
  EXPECT_EQ(status("public.example", "http://public.example"), 403);
  EXPECT_EQ(status(web, ""), 403);
  EXPECT_EQ(status(web, "https://proxy.example:8444"), 403);
  EXPECT_EQ(status("localhost:9000", "http://localhost:8888"), 403);
  EXPECT_EQ(status("other.example", "http://other.example"), 403);
  EXPECT_EQ(status("localhost.other.example", "http://localhost.other.example"), 403);
  EXPECT_THAT(get("/", {{"Host", "other.example"}}).body, HasSubstr("--web-host"));
  EXPECT_THAT(server->process().err(), HasSubstr("peer turned away"));
}

TEST_F(WebServer, ServesAssetsByHashToThoseWhoMayHaveThem) {
  const std::string desk = create_token({"desk", "--role=edit"});
  const std::string guest = create_token({"guest", "--role=view", "--rig=arm"});
  start({"--tokens", token_file});
  const client::Client client = server->connect({.token = desk});
  const std::string bytes = std::string(5 << 19, 'a') + "end";
  const std::string path = "/assets/" + client::upload_asset(client, bytes);
  const Headers as_desk = {{"Authorization", "Bearer " + desk}};

  HttpLink link(web);
  HttpReply reply = link.request(path, as_desk);
  EXPECT_TRUE(reply.body == bytes);
  EXPECT_EQ(reply.headers["cache-control"], "private, max-age=31536000, immutable");
  EXPECT_THAT(reply.headers["content-security-policy"], HasSubstr("sandbox"));
  EXPECT_EQ(link.request("/assets/" + client::upload_asset(client, ""), as_desk).status, 200);
  EXPECT_EQ(link.request("/assets/" + std::string(64, '0'), as_desk).status, 404);

  EXPECT_EQ(get(path).status, 401);
  EXPECT_EQ(get(path).headers["cache-control"], "no-store");
  EXPECT_EQ(get(path, {{"Authorization", "Bearer " + guest}}).status, 403);
  EXPECT_EQ(get("/").status, 200);
}

TEST_F(WebServer, RefusesWhatIsNotASmallRequest) {
  start();
  HttpLink garbled(web);
  garbled.write("\x01\x02 nonsense\r\n\r\n");
  EXPECT_EQ(garbled.read_reply().status, 400);
  EXPECT_FALSE(garbled.read(1));
  EXPECT_EQ(get("/", {{"Cookie", std::string(40 << 10, 'a')}}).status, 431);
  EXPECT_EQ(get("/ws").status, 400);
  EXPECT_EQ(get("/").status, 200);
}

TEST_F(WebServer, HangsUpOnThoseWhoNeverAsk) {
  start({"--peer-timeout=1"});
  HttpLink silent(web);
  HttpLink unfinished(web);
  unfinished.write("GET / HTTP/1.1\r\n");
  EXPECT_FALSE(silent.read(1));
  EXPECT_FALSE(unfinished.read(1));
}

TEST_F(WebServer, KeepsToItsLimitOfConnections) {
  start({"--max-web-connections=2"});
  const WebClient first(web);
  std::optional<WebClient> second(web);
  EXPECT_EQ(get("/").status, 0);
  second.reset();
  EXPECT_TRUE(wait_until([&] { return get("/").status == 200; }));
}

TEST_F(WebServer, SpeaksTlsWhenTheOtherPortDoes) {
  const std::string certificate = files.path() / "tls.crt";
  const std::string key = files.path() / "tls.key";
  const Finished made =
      run({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
           "-nodes", "-subj", "/CN=rigcast", "-addext",
           "subjectAltName=IP:127.0.0.1,DNS:rigs.example", "-keyout", key, "-out", certificate});
  ASSERT_EQ(made.status, 0) << made.err;
  start({"--tls-cert", certificate, "--tls-key", key});

  EXPECT_EQ(get("/").status, 0);
  HttpLink link(web, /*tls=*/true);
  EXPECT_EQ(link.request("/main.js", {{"Host", "rigs.example"}}).status, 200);
  EXPECT_EQ(link.request("/", {{"Host", "other.example"}}).status, 403);
  EXPECT_EQ(HttpLink(web, /*tls=*/true).upgrade({{"Origin", "https://" + web}}).status, 101);
  EXPECT_EQ(HttpLink(web, /*tls=*/true).upgrade({{"Origin", "http://" + web}}).status, 403);
  WebClient socket(web, {.user = "ana", .tls = true});
  const auto call = socket.begin("AdminService/WhoAmI", v1::WhoAmIRequest());
  EXPECT_EQ(socket.read<v1::WhoAmIResponse>(call).name(), "ana");
  EXPECT_EQ(server->cli({"share", "arm", "--ca-file", certificate}).out,
            "https://" + web + "/?rig=arm\n");
}

}  // namespace
}  // namespace rigcast::test
