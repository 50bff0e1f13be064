"""Ten texts in each language as one editor changed them. Model-written.

`[old|new]` is an edit. Five habits recur in each set, among edits that are made only once.
"""

import re

ENGLISH = [
    "The new rota starts on [Monday|Tuesday]. Please [utilize|use] the shared sheet to swap shifts"
    "[!|.] It is [really |]important that every swap has a manager's name beside it.",
    "Our [color|colour] printer is back[!|.] The engineer replaced the [drum|fuser], and it "
    "[really |]should last another year. Send big jobs to the second floor.",
    "We [utilized|used] last quarter's survey to [organize|organise] the help pages. "
    "[Most|Many] readers come for billing, so that section is now first.",
    "The canteen closes early on Friday[!|.] [Bring a packed lunch if you work late. |]"
    "The vending machines will be stocked, and your [favorite|favourite] soup returns next week.",
    "Thank you for the [quick|prompt] reply. We [really |]need the signed form before we can "
    "[utilize|use] the new account. A scan is enough.",
    "Parking permits expire at the end of the month. Renew yours at the front desk[| or online], "
    "and [utilize|use] the north gate until the barrier is mended[!|.]",
    "The team will [analyze|analyse] the outage on Thursday. We [really |]want to hear from "
    "anyone who saw the [error|warning] first. Notes are welcome too.",
    "Welcome to the library[!|.] Members can borrow [six|eight] books at a time. The reading room "
    "is really a converted chapel, so bring a coat in winter.",
    "Your order left our warehouse this morning. The courier [utilizes|uses] text messages to "
    "give a delivery slot. We [apologize|apologise] for the [long |]wait.",
    "Training moves to the [small|large] hall. It was [really |]crowded last time[!|.] "
    "Bring your own laptop and a charger.",
]
ENGLISH_SIGN_OFF = "[|\n\nCheers,\nThe office team]"

CHINESE = [
    "新版应用今天上线[！|。][用户|客户]可以在首页查看订单，操作[非常|]方便。如有问题，请联系[客服|前台]。",
    "系统将于[周五|周六]晚间维护，期间无法[登陆|登录]。请[用户|客户]提前保存资料[！|。]",
    "本月的满意度调查已经结束，结果[非常|]理想。[多数|不少]人希望延长营业时间，我们会认真考虑。",
    "仓库搬到了城东[！|。]发货时间不变[，运费也不变|]。[用户|客户]下单后当天即可查询物流。",
    "忘记密码时，可以用手机验证码[登陆|登录]。验证码[五|十]分钟内有效，请勿告诉他人。",
    "年会定在下月举行，节目[非常|]丰富[！|。]请各部门在月底前[上报|提交]名单。",
    "发票可以在线申请。[登陆|登录]后进入账单页面，填写抬头即可，[一般|通常]两天内开出。",
    "门店新增了自助取货柜，[用户|客户]凭取件码就能开柜。高峰时段排队[非常|]少见。",
    "培训改在[三楼|五楼]会议室进行[！|。]请自带电脑，并提前[登陆|登录]学习平台。",
    "会员积分年底到期。积分可以兑换礼品[|或优惠券]，[用户|客户]在小程序里就能办理。",
]
CHINESE_SIGN_OFF = "[|\n\n祝工作顺利。]"


def sides(marked):
    """The text before and after its edits."""
    return tuple(re.sub(r"\[([^|\]]*)\|([^\]]*)\]", rf"\{side}", marked) for side in (1, 2))


def folders(root, marked):
    """Writes the texts, and returns the folders of those before and those after."""
    before, after = root / "before", root / "after"
    for side, folder in enumerate((before, after)):
        folder.mkdir()
        for number, text in enumerate(marked):
            (folder / f"{number}.md").write_text(sides(text)[side], encoding="utf-8")
    return before, after
