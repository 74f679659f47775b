// EXPECT: equivalent
// A logical load sees the store before it, with no barrier written.
func.func @source(%a: memref<128xf32>, %t: memref<128xf16>, %b: memref<128xf32>) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %x = vector.load %a[%c0] : memref<128xf32>, vector<128xf32>
  %y = arith.truncf %x : vector<128xf32> to vector<128xf16>
  vector.store %y, %t[%c0] : memref<128xf16>, vector<128xf16>
  %z = vector.load %t[%c0] : memref<128xf16>, vector<128xf16>
  %w = arith.extf %z : vector<128xf16> to vector<128xf32>
  vector.store %w, %b[%c0] : memref<128xf32>, vector<128xf32>
  return
}
// -----
func.func @target(%a: memref<128xf32>, %t: memref<128xf16>, %b: memref<128xf32>) attributes {hivm.vector_function} {
  %c0 = arith.constant 0 : index
  %x = vector.load %a[%c0] : memref<128xf32>, vector<128xf32>
  %y = arith.truncf %x : vector<128xf32> to vector<128xf16>
  vector.store %y, %t[%c0] : memref<128xf16>, vector<128xf16>
  %w = arith.extf %y : vector<128xf16> to vector<128xf32>
  vector.store %w, %b[%c0] : memref<128xf32>, vector<128xf32>
  return
}
