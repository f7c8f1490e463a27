#include "server/rpc/service.h"

#include "atwood/v1/simulation.grpc.pb.h"
#include "server/api/describe.h"
#include "server/api/simulation.h"
#include "server/rpc/call.h"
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

}  // namespace

std::unique_ptr<grpc::Service> NewSimulationService(Backend& backend) {
  return std::make_unique<SimulationService>(backend);
}

}  // namespace atwood::server
