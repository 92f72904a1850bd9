USES := vulkan
include ../../common.mk
