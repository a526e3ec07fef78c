#pragma once

// What a client and a daemon say, one message a line. To refuse, the daemon hangs up.
//
//   client  kCompile, fingerprint, main file      or  kStatus, fingerprint
//   child   kHere, its process id                     daemon  kStatus, compiles, kSame or kOther
//   client  the Caller, with its descriptors
//   child   kReady
//   client  kGo
//   supervisor kEnded, the child's wait status
//
// Until kGo nothing has happened, and the client may run the command itself. From then on it must
// not.

#include <chrono>

namespace floe::daemon {

inline constexpr const char* kCompile = "compile";
inline constexpr const char* kStatus = "status";
inline constexpr const char* kSame = "same";
inline constexpr const char* kOther = "other";
inline constexpr const char* kHere = "here";
inline constexpr const char* kReady = "ready";
inline constexpr const char* kGo = "go";
inline constexpr const char* kEnded = "ended";

// How long either end waits for a message before kGo. A cold compile starts in about that time.
inline constexpr std::chrono::milliseconds kPatience(2000);

}  // namespace floe::daemon
