#pragma once

#include <atomic>
#include <cstddef>

namespace rigcast::api {

// A limit on something that all calls draw on, such as the bytes that they hold in memory. A call
// that would pass it is refused, and does not wait. Thread-safe.
class Quota {
 public:
  // What one call has taken. It is given back at the end of the scope.
  class Reservation {
   public:
    explicit Reservation(Quota& quota) : quota_(quota) {}
    ~Reservation() { quota_.used_ -= taken_; }
    Reservation(const Reservation&) = delete;
    Reservation& operator=(const Reservation&) = delete;

    // False if that passes the limit. The caller must then give up, and end the reservation.
    [[nodiscard]] bool take(std::size_t amount) {
      taken_ += amount;
      return (quota_.used_ += amount) <= quota_.limit_;
    }

   private:
    Quota& quota_;
    std::size_t taken_ = 0;
  };

  constexpr explicit Quota(std::size_t limit) : limit_(limit) {}

  [[nodiscard]] std::size_t limit() const { return limit_; }
  [[nodiscard]] std::size_t used() const { return used_; }

 private:
  const std::size_t limit_;
  std::atomic<std::size_t> used_ = 0;
};

}  // namespace rigcast::api
