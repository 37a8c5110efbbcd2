// The JSON form of results. It has a file to itself because the library is slow to compile.

#include <nlohmann/json.hpp>

#include "parity/result.h"

namespace pixref::parity {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Judgement& judgement) {
  return {{"pixels", judgement.pixels},         {"outside", judgement.outside},
          {"non_finite", judgement.non_finite}, {"undecided", judgement.undecided},
          {"unbounded", judgement.unbounded},   {"mean_width", judgement.mean_width()},
          {"widest", judgement.widest}};
}

Json json_of(const Trial& trial) {
  Json json = {{"input", trial.input},
               {"width", trial.size.width},
               {"height", trial.size.height},
               {"format", to_string(trial.format)},
               {"stage", trial.stage}};
  json.update(json_of(trial.judgement));
  if (const auto& worst = trial.judgement.worst) {
    json["worst"] = {{"x", worst->x},          {"y", worst->y},   {"channel", worst->channel},
                     {"got", worst->got},      {"lo", worst->lo}, {"hi", worst->hi},
                     {"excess", worst->excess}};
  }
  return json;
}

Json json_of(const Kernel& kernel) {
  return {
      {"width", kernel.size.width}, {"height", kernel.size.height}, {"weights", kernel.weights}};
}

Json json_of(const Cause& cause) {
  Json json = {{"kind", to_string(cause.kind)}, {"text", cause.text}, {"proven", cause.proven}};
  if (cause.expected_kernel) json["expected_kernel"] = json_of(*cause.expected_kernel);
  if (cause.actual_kernel) json["actual_kernel"] = json_of(*cause.actual_kernel);
  return json;
}

Json json_of(const Scores& scores) {
  Json json = {{"rmse", scores.rmse}, {"psnr", psnr(scores.rmse)}};
  if (const auto& seen = scores.perception) {
    json["ssim"] = seen->ssim ? Json(*seen->ssim) : Json();
    json["flip_mean"] = seen->flip_mean;
    json["flip_max"] = seen->flip_max;
  }
  return json;
}

Json json_of(const Result& result) {
  Json json = {{"name", result.name},           {"verdict", to_string(result.verdict)},
               {"message", result.message},     {"notes", result.notes},
               {"device", result.device},       {"profile", result.profile},
               {"trials", result.trials},       {"total", json_of(result.total)},
               {"reproduce", result.reproduce}, {"seconds", result.seconds}};
  if (result.scores) json["scores"] = json_of(*result.scores);
  if (result.verdict == Verdict::mismatch) {
    if (result.shown) json["failure"] = json_of(*result.shown);
    json["cause"] = json_of(result.cause.value_or(Cause{}));
  }
  return json;
}

}  // namespace

std::string to_json(std::span<const Result> results) {
  Json document = {{"version", 1}, {"status", exit_status(results)}, {"results", Json::array()}};
  for (const Result& result : results) document["results"].push_back(json_of(result));
  // A path or a driver's log need not be UTF-8.
  return document.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace pixref::parity
