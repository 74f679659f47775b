#include "support/linear_form.h"

#include "harness/catch.h"

namespace lanesmith {

TEST_CASE("linear forms cancel, wrap, and divide only exactly") {
  using Form = LinearForm<char>;
  const Form form = Form::of('y') + Form::of('x', 64) + 128;
  CHECK(form.parts.front().basis == 'x');
  CHECK((form - form).asConstant() == 0);
  CHECK(!form.over(64));
  CHECK((form - Form::of('y')).over(64) == Form::of('x') + 2);
  CHECK((Form::of('x', INT64_MIN) * 2).isConstant());
  CHECK(Form::of('x', INT64_MIN).content() == uint64_t{1} << 63);
}

}  // namespace lanesmith
