package heap

// New lets tests describe a heap of their own.
var New = newHeap
