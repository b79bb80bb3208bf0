#include "io/volume/dicom/toolkit.h"

#include <dcmtk/dcmdata/dcobject.h>
#include <dcmtk/dcmdata/dcvr.h>
#include <dcmtk/oflog/appender.h>
#include <dcmtk/oflog/oflog.h>
#include <dcmtk/oflog/spi/logevent.h>

#include <mutex>

#include "core/error.h"

namespace weft::dicom {
namespace {

namespace logging = dcmtk::log4cplus;

thread_local std::vector<std::string> logged;

class Collector : public logging::Appender {
 public:
  ~Collector() override { destructorImpl(); }
  void close() override {}

 protected:
  void append(const logging::spi::InternalLoggingEvent& event) override {
    logged.emplace_back(event.getMessage().c_str());
  }
};

void set_up_toolkit() {
  OFLog::configure(OFLogger::WARN_LOG_LEVEL);
  logging::Logger::getRoot().removeAllAppenders();
  logging::Logger::getRoot().addAppender(logging::SharedAppenderPtr(new Collector));
  // Archives and anonymisers leave files that do not keep to their transfer syntax.
  dcmAutoDetectDatasetXfer.set(true);
  dcmEnableUnknownVRConversion.set(true);
  dcmAcceptUnexpectedImplicitEncoding.set(true);
}

}  // namespace

ToolkitLog::ToolkitLog() : lines_(logged) {
  static std::once_flag once;
  std::call_once(once, set_up_toolkit);
  lines_.clear();
}

void ToolkitLog::check(const OFCondition& status) const {
  if (status.bad()) fail("{}", lines_.empty() ? status.text() : lines_.back());
}

}  // namespace weft::dicom
