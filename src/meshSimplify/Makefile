USES := image mesh
include ../../common.mk
