; RUN: pcf-opt simplify < %s | FileCheck %s
; RUN: pcf-opt simplify < %s | lli

; CHECK-LABEL: @wraps(
; CHECK-NEXT: ret i32 -2147483648
define i32 @wraps() {
  %quotient = sdiv i32 -2147483648, -1
  %rest = srem i32 -2147483648, -1
  %sum = add i32 %quotient, %rest
  ret i32 %sum
}

; CHECK-LABEL: @keepsFaults(
; CHECK-NEXT: udiv i32 0, 0
; CHECK-NEXT: shl i32 0, 32
; CHECK-NEXT: srem i32 0, %x
; CHECK-NEXT: load i32, ptr null
; CHECK-NEXT: ret void
define void @keepsFaults(i32 %x) {
  %byZero = udiv i32 7, 0
  %tooFar = shl i32 %x, 32
  %byItself = srem i32 %x, %x
  %nowhere = load i32, ptr null
  %harmless = udiv i32 %x, 3
  ret void
}

; CHECK-LABEL: @shares(
; CHECK-NEXT: %first = load
; CHECK-NEXT: %product = mul
; CHECK-NEXT: store i32 %product, ptr %other
; CHECK-NEXT: %changed = load
; CHECK-NEXT: add i32 %changed, %product
define i32 @shares(ptr %p, ptr %other, i32 %x) {
  %first = load i32, ptr %p
  %second = load i32, ptr %p
  %product = mul i32 %first, %x
  %swapped = mul i32 %x, %second
  store i32 %swapped, ptr %other
  %changed = load i32, ptr %p
  %sum = add i32 %changed, %swapped
  ret i32 %sum
}

; GVN would use %secret in place of %public.
; CHECK-LABEL: @keepsPublic(
; CHECK: store i32 %public
define void @keepsPublic(i32 %public, i32 %secret, ptr %p) {
  %same = icmp eq i32 %public, %secret
  br i1 %same, label %then, label %end
then:
  store i32 %public, ptr %p
  br label %end
end:
  ret void
}

; CHECK-LABEL: @oneJoin(
; CHECK: phi i32 [ %x, %entry ], [ %x, %outer ], [ %y, %inner ]
; CHECK-NOT: phi
define i32 @oneJoin(i1 %a, i1 %b, i32 %x) {
entry:
  br i1 %a, label %outer, label %end
outer:
  br i1 %b, label %inner, label %innerEnd
inner:
  %y = mul i32 %x, %x
  br label %innerEnd
innerEnd:
  %chosen = phi i32 [ %x, %outer ], [ %y, %inner ]
  br label %end
end:
  %result = phi i32 [ %x, %entry ], [ %chosen, %innerEnd ]
  ret i32 %result
}

; Exits with 0 if the answers are right.
define i32 @main() {
  %cell = alloca i32
  store i32 3, ptr %cell
  %thirty = call i32 @shares(ptr %cell, ptr %cell, i32 5)
  %again = call i32 @oneJoin(i1 true, i1 false, i32 %thirty)
  %square = call i32 @oneJoin(i1 true, i1 true, i32 %again)
  %wrong = icmp ne i32 %square, 900
  %status = zext i1 %wrong to i32
  ret i32 %status
}

; Once the branch has folded, the loop's value is made from itself.
; CHECK-LABEL: @cutOffLoop(
; CHECK-NEXT: entry:
; CHECK-NEXT: ret i8 %x
define i8 @cutOffLoop(i8 %x, i1 %again) {
entry:
  %never = icmp ne i8 0, 0
  br i1 %never, label %loop, label %done
loop:
  %value = phi i8 [ %x, %entry ], [ %narrow, %loop ]
  %wide = zext i8 %value to i32
  %narrow = trunc i32 %wide to i8
  br i1 %again, label %loop, label %done
done:
  %result = phi i8 [ %x, %entry ], [ %narrow, %loop ]
  ret i8 %result
}
