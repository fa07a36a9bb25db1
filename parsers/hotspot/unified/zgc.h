// The lines of a unified log that make up ZGC's cycles, with or without generations.
#pragma once

#include <array>

#include "parsers/hotspot/assembler.h"
#include "parsers/hotspot/unified/message.h"

namespace gcconv::hotspot {

class ZgcLines {
 public:
  ZgcLines(LogRun& run, Assembler& assembler, PauseTitles& titles)
      : run_(run), assembler_(assembler), titles_(titles) {}

  // Whether a message with a GC id can only be ZGC's.
  static bool recognises(std::string_view text);

  // Read a message with a GC id, and one without. False if it was not understood.
  bool read(const Message& message);
  bool read_stall(const Message& message);

 private:
  // Which of the tables at the end of a collection the rows belong to.
  enum class Table : std::uint8_t { kHeap, kGeneration };

  // Where a line belongs: "y:" is a minor cycle, "Y:" and "O:" are the two parts of a major one.
  struct Place {
    Generation lane = Generation::kOld;
    Generation generation = Generation::kUnknown;
  };

  // The latest pause of a cycle that was logged from its start. They come in this order, and a
  // major cycle has them for the young generation and then, without the first, for the old.
  enum class Stage : std::uint8_t { kUnknown, kStarted, kMarkStart, kMarkEnd, kRelocateStart };

  // A minor and a major cycle can print their tables at the same time.
  struct Lane {
    Table table = Table::kHeap;
    Stamp tables_at;
    std::optional<Bytes> young_live;
    bool stamped = false;
    Stage stage = Stage::kUnknown;
    bool in_old_generation = false;
  };

  bool collection(Cursor in, Name name, Generation lane, const Message& message);
  void estimate_limit(Cursor in);
  bool pause(std::string_view text, Place place, const Message& message);
  void check_order(const PauseTitle& title, Place place, const Message& message);
  bool phase(std::string_view text, Place place, const Message& message);
  bool generation_phase(std::string_view text, Place place, const Message& message);
  bool table_row(Cursor in, Place place, const Message& message);
  void used_row(Cursor in, Place place, const Message& message);
  void add_live(std::optional<Bytes> live, Place place, const Message& message);
  void mmu(Cursor in, Place place, const Message& message);
  void load(Cursor in, Place place, const Message& message);
  void counts(Cursor in, Place place, const Message& message);
  void pages(Cursor in, Name detail, Place place, const Message& message);
  void references(Cursor in, Name strength, Place place, const Message& message);
  void sample(SampleName kind, double value, Place place, const Message& message, Name detail = {});
  OpenCycle* cycle(Place place, const Message& message);
  Lane& state(Place place) { return lanes_[place.lane == Generation::kYoung ? 0 : 1]; }

  LogRun& run_;
  Assembler& assembler_;
  Progress cycle_ends_{kJitter.count()};
  Progress stalls_{kJitter.count()};
  PauseTitles& titles_;
  std::array<Lane, 2> lanes_;
  Count fullest_percent_ = 4;  // less than this says too little about the heap's limit
  bool measuring_ = false;     // the allocation meter has had its first table
};

}  // namespace gcconv::hotspot
