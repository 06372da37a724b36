# Reads Clang's kernel-resource-usage remarks. Fails if a kernel spills to memory or needs over 64 KB of LDS.
# A spill that needs no scratch memory has only moved to another kind of register. The tiles' LDS is dynamic,
# and so absent from the remarks: validation/hip/tiles_fit.cu checks that.
function figure(  words) {
  split(substr($0, match($0, /: [0-9]+ \[-Rpass/) + 2), words, " ")
  return words[1] + 0
}
function reject(why) {
  print kernel ": " why
  ++faults
}

/remark: Function Name:/ { kernel = $(NF - 1); ++kernels }
/remark: +ScratchSize/ { scratch = figure() }
/remark: +VGPRs Spill:/ && scratch > 0 && figure() > 0 { reject("spills " figure() " vector registers") }
/remark: +LDS Size/ && figure() > 65536 { reject("needs " figure() " bytes of LDS") }

END {
  print kernels + 0 " kernels, " faults + 0 " faults"
  exit kernels == 0 || faults > 0
}
