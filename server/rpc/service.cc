#include "server/rpc/service.h"

#include "atwood/v1/analysis.grpc.pb.h"
#include "atwood/v1/simulation.grpc.pb.h"
#include "server/api/comparison.h"
#include "server/api/describe.h"
#include "server/api/lyapunov_estimation.h"
#include "server/api/modes.h"
#include "server/api/section_job.h"
#include "server/api/simulation.h"
#include "server/api/sweep_job.h"
#include "server/rpc/call.h"
#include "server/rpc/fan_out_reactor.h"
#include "server/rpc/reactors.h"

namespace atwood::server {
namespace {

absl::string_view NameOf(const v1::ModelSource& model) {
  return model.has_catalog_name() ? model.catalog_name() : model.file_name();
}

class SimulationService final : public v1::SimulationService::CallbackService {
 public:
  explicit SimulationService(Backend& backend) : backend_(backend) {}

  grpc::ServerUnaryReactor* ListModels(grpc::CallbackServerContext* context,
                                       const v1::ListModelsRequest* /*request*/,
                                       v1::ListModelsResponse* response) override {
    return new UnaryReactor<v1::ListModelsResponse>(
        Call(backend_, *context, "ListModels", ""), *response,
        [this] { return server::ListModels(backend_.systems); });
  }

  grpc::ServerUnaryReactor* DescribeModel(grpc::CallbackServerContext* context,
                                          const v1::DescribeModelRequest* request,
                                          v1::DescribeModelResponse* response) override {
    return new UnaryReactor<v1::DescribeModelResponse>(
        Call(backend_, *context, "DescribeModel", NameOf(request->model())), *response,
        [this, request] { return server::DescribeModel(backend_.systems, *request); });
  }

  grpc::ServerWriteReactor<v1::SimulateResponse>* Simulate(
      grpc::CallbackServerContext* context, const v1::SimulateRequest* request) override {
    return new StreamReactor<v1::SimulateResponse, Simulation>(
        Call(backend_, *context, "Simulate", NameOf(request->model())),
        std::make_unique<Simulation>(*request, backend_.systems, backend_.metrics));
  }

 private:
  Backend& backend_;
};

class AnalysisService final : public v1::AnalysisService::CallbackService {
 public:
  explicit AnalysisService(Backend& backend) : backend_(backend) {}

  grpc::ServerWriteReactor<v1::SweepResponse>* Sweep(grpc::CallbackServerContext* context,
                                                     const v1::SweepRequest* request) override {
    return new FanOutReactor<v1::SweepResponse, SweepJob>(
        Call(backend_, *context, "Sweep", NameOf(request->model())),
        std::make_unique<SweepJob>(*request, backend_.systems, backend_.metrics));
  }

  grpc::ServerWriteReactor<v1::TraceSectionResponse>* TraceSection(
      grpc::CallbackServerContext* context, const v1::TraceSectionRequest* request) override {
    return new FanOutReactor<v1::TraceSectionResponse, SectionJob>(
        Call(backend_, *context, "TraceSection", NameOf(request->model())),
        std::make_unique<SectionJob>(*request, backend_.systems, backend_.metrics));
  }

  grpc::ServerWriteReactor<v1::EstimateLyapunovResponse>* EstimateLyapunov(
      grpc::CallbackServerContext* context, const v1::EstimateLyapunovRequest* request) override {
    return new StreamReactor<v1::EstimateLyapunovResponse, LyapunovEstimation>(
        Call(backend_, *context, "EstimateLyapunov", NameOf(request->model())),
        std::make_unique<LyapunovEstimation>(*request, backend_.systems, backend_.metrics));
  }

  grpc::ServerUnaryReactor* FindModes(grpc::CallbackServerContext* context,
                                      const v1::FindModesRequest* request,
                                      v1::FindModesResponse* response) override {
    return new UnaryReactor<v1::FindModesResponse>(
        Call(backend_, *context, "FindModes", NameOf(request->model())), *response,
        [this, request] { return server::FindModes(backend_.systems, *request); });
  }

  grpc::ServerWriteReactor<v1::CompareMethodsResponse>* CompareMethods(
      grpc::CallbackServerContext* context, const v1::CompareMethodsRequest* request) override {
    return new StreamReactor<v1::CompareMethodsResponse, Comparison>(
        Call(backend_, *context, "CompareMethods", NameOf(request->model())),
        std::make_unique<Comparison>(*request, backend_.systems, backend_.metrics));
  }

 private:
  Backend& backend_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewAnalysisService(Backend& backend) {
  return std::make_unique<AnalysisService>(backend);
}

std::unique_ptr<grpc::Service> NewSimulationService(Backend& backend) {
  return std::make_unique<SimulationService>(backend);
}

}  // namespace atwood::server
