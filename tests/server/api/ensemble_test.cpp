// The RunEnsemble call, and the condition that ends a Step call.

#include "tests/server/api/api.h"
#include "tests/server/ensembles.h"

namespace throng::test {
namespace {

class EnsembleStream {
 public:
  EnsembleStream(Stub& stub, const std::vector<v1::RunEnsembleRequest>& requests)
      : stream_(stub.RunEnsemble(&context_)) {
    for (const v1::RunEnsembleRequest& request : requests) stream_->Write(request);
    stream_->WritesDone();
  }
  ~EnsembleStream() { context_.TryCancel(); }

  bool ReadInto(EnsembleResults& results) {
    v1::RunEnsembleResponse response;
    if (!stream_->Read(&response)) return false;
    for (const v1::RunReport& report : response.reports()) results.Add(report);
    results.progress.push_back(response.progress());
    return true;
  }

  grpc::Status Finish(EnsembleResults& results) {
    while (ReadInto(results)) {
    }
    return stream_->Finish();
  }

 private:
  Context context_;
  std::unique_ptr<grpc::ClientReaderWriter<v1::RunEnsembleRequest, v1::RunEnsembleResponse>>
      stream_;
};

class Ensembles : public Api {
 protected:
  static v1::RunEnsembleRequest Request(std::uint64_t runs, std::uint64_t steps,
                                        const std::string& params = kSmall,
                                        const std::string& model = "physarum") {
    v1::RunEnsembleRequest request;
    request.mutable_ensemble()->set_steps(steps);
    request.mutable_ensemble()->mutable_scene()->set_model(model);
    *request.mutable_ensemble()->mutable_scene()->mutable_params() = ParseValues(params);
    for (std::uint64_t seed = 0; seed < runs; ++seed) *request.add_runs() = RunOf(seed);
    return request;
  }

  static v1::RunEnsembleRequest GoOn(const std::string& name, std::uint64_t received) {
    v1::RunEnsembleRequest request;
    request.set_name(name);
    request.set_responses_received(received);
    return request;
  }

  EnsembleResults Do(const std::vector<v1::RunEnsembleRequest>& requests) {
    EnsembleResults results;
    status_ = EnsembleStream(stub_, requests).Finish(results);
    return results;
  }

  // Returns once it has done a step.
  std::unique_ptr<EnsembleStream> BeginEndless(const std::string& name = "",
                                               const std::string& params = kSmall) {
    v1::RunEnsembleRequest request = Request(8, kEndless, params);
    request.set_name(name);
    auto stream = std::make_unique<EnsembleStream>(stub_, std::vector{request});
    EnsembleResults results;
    while (stream->ReadInto(results) && results.progress.back().steps_done() == 0) {
    }
    EXPECT_GT(results.progress.back().steps_done(), 0);
    return stream;
  }

  void LimitMemoryTo(std::uint64_t mebibytes) {
    Restart();
    Restart(
        {.limits = {.gpu_memory_mib = (DefaultMachine().device.used_bytes() >> 20) + mebibytes}});
  }

  v1::StepResponse StepUntil(const std::string& until, std::uint64_t steps) {
    v1::StepRequest request = Steps("a", steps);
    request.set_until(until);
    return Call(&Stub::Step, "a", request);
  }
};

TEST_F(Ensembles, TakeRunsAndFilesInPieces) {
  const std::vector<std::string> files = {"x,y\n1,2\n30,40\n", "x,y\n5,5\n6,6\n7,9\n",
                                          "x,y\n1,oops\n"};
  const std::string food = "x,y\n10,10\n40,30\n";
  std::vector<v1::RunEnsembleRequest> requests = {Request(0, 5)};
  (*requests[0].mutable_ensemble()->mutable_scene()->mutable_inputs())["food"].set_string_value(
      "f");
  const auto send = [&](const std::string& path, const std::string& data) {
    for (const std::string& piece : {data.substr(0, 6), data.substr(6)}) {
      v1::EnsembleFile& file = *requests.emplace_back().add_files();
      file.set_path(path);
      file.set_file_name(path + ".csv");
      file.set_data(piece);
    }
  };
  send("f", food);
  for (std::size_t i = 0; i < files.size(); ++i) {
    send(std::to_string(i), files[i]);
    (*requests.back().add_runs()->mutable_inputs())["agents"].set_string_value(std::to_string(i));
  }
  const EnsembleResults results = Do(requests);
  ASSERT_TRUE(status_.ok()) << status_.error_message();
  EXPECT_EQ(results.LargestBatch(), 2);
  EXPECT_THAT(results.runs[2].failure(), HasSubstr("2.csv, line 2"));
  for (const int i : {0, 1}) {
    const std::string name = std::to_string(i);
    Create(name);
    WriteInput(name, "agents", files[i]);
    WriteInput(name, "food", food);
    EXPECT_EQ(results.runs[i].hash(), Step(name, 5).hash());
    EXPECT_EQ(results.runs[i].params().at("agents").number_value(), 2 + i);
  }
}

TEST_F(Ensembles, RefuseWhatIsWrongWithEveryRun) {
  const auto refusal = [&](const std::function<void(v1::Ensemble&)>& spoil) {
    v1::RunEnsembleRequest request = Request(2, 1);
    spoil(*request.mutable_ensemble());
    EXPECT_EQ(Do({request}).progress.size(), 0);
    return status_.error_message();
  };
  EXPECT_THAT(refusal([](auto& it) { it.mutable_scene()->set_model("slime"); }),
              HasSubstr("unknown model"));
  EXPECT_THAT(refusal([](auto& it) { *it.mutable_overrides() = ParseValues("decay=7"); }),
              HasSubstr("decay"));
  EXPECT_THAT(refusal([](auto& it) { it.set_until("coverag > 1"); }),
              HasSubstr("did you mean 'coverage'"));
  EXPECT_THAT(refusal([](auto& it) { it.set_warmup(~0ULL); }), HasSubstr("warmup and steps must"));
  EXPECT_THAT(refusal([](auto& it) {
                (*it.mutable_scene()->mutable_inputs())["food"].set_string_value("f.png");
              }),
              HasSubstr("no file with that path was sent"));
  Do({});
  EXPECT_EQ(status_.error_code(), grpc::INVALID_ARGUMENT);
  EXPECT_EQ(Do({Request(0, 1)}).runs.size(), 0);
  EXPECT_TRUE(status_.ok());
}

TEST_F(Ensembles, GoOnAfterALostLink) {
  v1::RunEnsembleRequest request = Request(6, 10);
  request.set_name("study");
  request.mutable_ensemble()->set_batch_size(2);
  EnsembleResults results;
  for (EnsembleStream first(stub_, {request}); results.runs.empty();)
    ASSERT_TRUE(first.ReadInto(results));
  ASSERT_TRUE(EnsembleStream(stub_, {GoOn("study", results.progress.size())}).Finish(results).ok());
  ASSERT_EQ(results.runs.size(), 6);
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    EXPECT_EQ(results.runs[seed].hash(), Reference(kSmall, seed).Step(10).Hash());
    EXPECT_EQ(results.runs[seed].steps_size(), 1);
  }
  EXPECT_EQ(results.progress.back().steps_done(), 60);

  // The link may have swallowed the end as well.
  EXPECT_EQ(Do({GoOn("study", results.progress.size() - 1)}).runs.back().hash(),
            results.runs.back().hash());
  v1::RunEnsembleRequest forget = GoOn("study", 0);
  forget.set_forget(true);
  Do({forget});
  EXPECT_TRUE(status_.ok());
  Do({GoOn("study", 0)});
  EXPECT_EQ(status_.error_code(), grpc::NOT_FOUND);
}

TEST_F(Ensembles, LetOthersStepAndEndWithTheirCall) {
  Create("a");
  Step("a", 1);
  const gpu::Device& device = DefaultMachine().device;
  const std::uint64_t before = device.used_bytes();
  auto endless = BeginEndless("", "agents=10 width=128 height=128");
  EXPECT_GT(device.used_bytes(), before + (2 << 20));
  EXPECT_EQ(Step("a", 3).hash(), Reference().Step(4).Hash());
  endless.reset();
  EXPECT_TRUE(Eventually([&] { return device.used_bytes() < before + (2 << 20); }));
}

TEST_F(Ensembles, EndWhenTheServerStops) {
  const auto endless = BeginEndless("study");
  server_.reset();
  EnsembleResults results;
  EXPECT_EQ(endless->Finish(results).error_code(), grpc::UNAVAILABLE);
}

// A world of 128 x 128 takes about 1 MiB.
TEST_F(Ensembles, SizeTheirBatchesByTheMemoryThatIsLeft) {
  const std::string size = "agents=10 width=128 height=128";
  v1::RunEnsembleRequest request = Request(24, 1, size);
  request.mutable_ensemble()->set_batch_size(24);
  const EnsembleResults roomy = Do({request});
  EXPECT_EQ(roomy.LargestBatch(), 24);
  LimitMemoryTo(16);
  const EnsembleResults cramped = Do({request});
  EXPECT_THAT(cramped.LargestBatch(), testing::AllOf(testing::Gt(1), testing::Lt(16)));
  EXPECT_EQ(cramped.Hashes(), roomy.Hashes());

  *request.mutable_runs(1) = RunOf(1, "width=2048 height=2048");
  EXPECT_THAT(Do({request}).runs[1].failure(), HasSubstr("this server's limit"));
}

TEST_F(Ensembles, BeginAgainWithFewerAtOnceIfKeyframesOutgrowTheMemory) {
  v1::RunEnsembleRequest request = Request(16, 3, "agents=200 width=200 height=200", "vicsek");
  request.mutable_ensemble()->set_every(1);
  v1::Keyframe& keyframe = *request.mutable_ensemble()->mutable_scene()->add_keyframes();
  keyframe.set_step(2);
  keyframe.set_ease(v1::Keyframe::EASE_JUMP);
  *keyframe.mutable_params() = ParseValues("agents=20000");
  const EnsembleResults roomy = Do({request});
  EXPECT_EQ(roomy.progress.back().steps_done(), 16 * 3);

  // Each run comes to need over 1 MiB.
  LimitMemoryTo(12);
  const EnsembleResults cramped = Do({request});
  EXPECT_GT(cramped.progress.back().steps_done(), 16 * 3);
  EXPECT_EQ(cramped.Hashes(), roomy.Hashes());
  for (const v1::RunReport& run : cramped.runs)
    EXPECT_THAT(run.steps(), testing::ElementsAre(1, 2, 3));
}

TEST_F(Ensembles, OneThatNobodyReadsDoesNotBlockUploads) {
  Restart({.limits = {.upload_mib = 4}});
  v1::RunEnsembleRequest request = Request(2, kEndless);
  request.add_files()->set_data(std::string(3 << 20, 'x'));
  for (const char* name : {"first", "second"}) {
    request.set_name(name);
    EXPECT_TRUE(Eventually([&] {
      EnsembleResults results;
      return EnsembleStream(stub_, {request}).ReadInto(results);
    }));
  }
}

TEST_F(Ensembles, DrawWhatThereIsRoomForAndKeepTheResultsOfTheRest) {
  v1::RunEnsembleRequest request = Request(5, 2, "agents=10", "vicsek");
  request.mutable_ensemble()->mutable_view()->set_width(400);
  request.mutable_ensemble()->mutable_view()->set_height(400);
  for (v1::EnsembleRun& run : *request.mutable_runs()) run.set_picture(true);
  const EnsembleResults roomy = Do({request});
  // A picture takes about 8 MiB.
  for (const std::uint64_t mebibytes : {14, 2}) {
    LimitMemoryTo(mebibytes);
    const EnsembleResults cramped = Do({request});
    EXPECT_EQ(cramped.Hashes(), roomy.Hashes());
    for (const v1::RunReport& run : cramped.runs) {
      EXPECT_TRUE(run.picture() == (mebibytes > 2 ? roomy.runs[run.run()].picture() : ""));
      EXPECT_EQ(run.picture_failure().starts_with("a picture of 400x400 needs"), mebibytes == 2)
          << run.picture_failure();
    }
  }
}

TEST_F(Ensembles, GiveWayToOthersOnceNobodyReadsThem) {
  const std::string wide = "agents=10 width=512 height=512";
  Create("probe", wide);
  LimitMemoryTo((Get("probe").memory_bytes() * 3 / 2) >> 20);
  BeginEndless("study", wide).reset();
  v1::Scene scene = Request(0, 0, wide).ensemble().scene();
  EXPECT_TRUE(Eventually([&] { return Create("a", scene).name() == "a"; }))
      << status_.error_message();
  Do({GoOn("study", 0)});
  EXPECT_EQ(status_.error_code(), grpc::NOT_FOUND);
}

TEST_F(Ensembles, AStepCallEndsWhereItsConditionFirstHolds) {
  const std::string params = "agents=60 width=3 height=3 noise=0.5";
  Sim alone("vicsek", params);
  std::uint64_t first = 0;
  for (; alone.Stats().at("order") <= 0.9; ++first) alone.Step();
  ASSERT_GT(first, 2);

  Create("a", params, "vicsek");
  EXPECT_FALSE(StepUntil("order > 0.9", 2).until_met());
  for (int again = 0; again < 2; ++again) {
    const v1::StepResponse end = StepUntil("order>0.9", kEndless);
    EXPECT_TRUE(end.until_met());
    EXPECT_EQ(end.simulation().step(), first);
    EXPECT_EQ(end.simulation().hash(), alone.Hash());
    EXPECT_EQ(end.simulation().state(), v1::Simulation::STATE_PAUSED);
  }
}

TEST_F(Ensembles, AConditionComparesAsItSays) {
  Create("a", "agents=10", "vicsek");
  for (const auto& [text, holds] : std::map<std::string, bool>{{"< 0", false},
                                                               {"< 1", true},
                                                               {"<= 0", true},
                                                               {"<= -1e-9", false},
                                                               {"> 0", false},
                                                               {"> -1", true},
                                                               {">= +0", true},
                                                               {">= 1", false},
                                                               {"== 0.0", true},
                                                               {"== 1", false}}) {
    EXPECT_EQ(StepUntil(" sampled_agents " + text, 0).until_met(), holds) << text;
  }
  for (const char* text :
       {"order", "order = 1", "order != 1", "order > ", "> 1", "order > nan", "order > 1 and"}) {
    StepUntil(text, 1);
    EXPECT_THAT(status_.error_message(), HasSubstr("one of <, <=, >, >= and ==")) << text;
  }
  EXPECT_EQ(Get("a").step(), 0);
}

}  // namespace
}  // namespace throng::test
