#include "server/main/stop_signals.h"

#include <pthread.h>

#include <csignal>
#include <cstdlib>
#include <thread>

#include "server/logs/logs.h"

namespace rigcast::server {

StopSignals::StopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([signals, state = state_] {
    int signal = 0;
    sigwait(&signals, &signal);
    if (state->serving) return state->received.set_value(signal);
    // The data folder is safe from a kill at any point.
    logs::info("stopping", {{"signal", signal}});
    std::_Exit(EXIT_SUCCESS);
  }).detach();
}

}  // namespace rigcast::server
