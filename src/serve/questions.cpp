#include "serve/questions.h"

#include "core/geometry.h"
#include "io/picture/encoders.h"
#include "serve/replies.h"

namespace weft::serve {
namespace {

ProbeResult along_line(Renderer& renderer, const Question& question) {
  const Question::Terms& terms = question.terms;
  const Layer& layer = question.scene.layers->at(terms.layer);
  const Affine to_data = Affine::from_rows(layer.transform).inverse();
  Probe probe{.fields = question.fields};
  for (int point = 0; point < terms.count; ++point) {
    const double share = static_cast<double>(point) / std::max(terms.count - 1, 1);
    probe.points.push_back(
        to_array(to_data.point(to_vec(terms.from) * (1 - share) + to_vec(terms.to) * share)));
  }
  return renderer.probe({layer.data.value_or(question.scene.data), question.scene.time}, probe);
}

}  // namespace

Answer answer(Renderer& renderer, const Question& question) {
  const auto& [terms, scene, fields] = question;
  Answer answer;
  try {
    switch (terms.kind) {
      case Question::Kind::values:
        return {reply::picked(terms.from, terms.layer_id,
                              renderer.values_at(scene, terms.layer, terms.from))};
      case Question::Kind::line: return {reply::probed(along_line(renderer, question))};
      case Question::Kind::histogram:
        return {reply::histogram(
            renderer.distribution(scene, terms.layer, fields.at(0), terms.component, terms.count))};
      case Question::Kind::picture:
        if (const Picture picture = renderer.render(scene); !picture.pixels.empty())
          append_png(picture, answer.png);
    }
  } catch (const std::exception& error) {
    answer.failure = error.what();
  }
  return answer;
}

}  // namespace weft::serve
